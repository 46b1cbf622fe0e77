import { isObject, type Json } from '../../model/json.js';
import { counted, truncate } from '../../model/text.js';
import { diffWords, type WordPart } from '../words.js';
import { type Span, type TextOptions, toned, wrap } from './style.js';

type Side = 'removed' | 'added';

const CONTEXT = 32;
const SIDES = {
  removed: { gutter: toned('red', '    - '), open: '[-', close: '-]' },
  added: { gutter: toned('green', '    + '), open: '{+', close: '+}' },
};

/** A string as it is; anything else as JSON with sorted keys, spaced so that it wraps and diffs by the word. */
export function valueText(value: Json): string {
  return typeof value === 'string' ? value : spacedJson(value);
}

function spacedJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'number' ? String(value) : JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}: ${spacedJson(value[key] ?? null)}`);
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
}

/** Text that is all new or all gone. Past `limit` characters, it says how much is left out. */
export function sideLines(side: Side, text: string, options: TextOptions, limit: number): string[] {
  return gutterLines(side, [text.trim() === '' ? spelledOut(text) : folded(text.trim())], options, limit);
}

/**
 * The changed stretches of a text, each as a `-` line and a `+` line with the changed words marked. Only the gutter
 * says which side a word is on, so a text that imitates the marks cannot pass for deleted.
 */
export function diffLines(before: string, after: string, options: TextOptions, limit: number): string[] {
  const lines: string[] = [];
  const hunks = hunksOf(diffWords(before, after));
  let room = limit;
  for (const [index, hunk] of hunks.entries()) {
    if (room <= 0 && !options.verbose) {
      const note = `(${counted(hunks.length - index, 'more change')} in this text: --verbose shows all)`;
      return [...lines, ...wrap([toned('dim', note)], options, '    ')];
    }
    for (const side of ['removed', 'added'] as const) {
      if (!hunk.some(({ kind }) => kind === side)) continue;
      const parts = hunk.filter(({ kind }) => kind === side || kind === 'same');
      const spans = parts.map((part) => (part.kind === 'same' ? folded(part.text) : marked(side, part.text, options)));
      // What is gone matters less than what the model will now read.
      for (const text of gutterLines(side, spans, options, side === 'removed' ? limit / 5 : limit)) lines.push(text);
      if (side === 'added') room -= parts.reduce((sum, { text }) => sum + text.length, 0);
    }
  }
  return lines;
}

function gutterLines(side: Side, spans: Span[], options: TextOptions, limit: number): string[] {
  const shown: Span[] = [];
  let room = options.verbose ? Infinity : limit;
  for (const span of spans) {
    const text = typeof span === 'string' ? span : span.text;
    // A little over the limit is shorter than the note that would replace it.
    const kept = text.length <= room + CONTEXT * 2 ? text : truncate(text, Math.max(1, Math.floor(room)));
    shown.push(typeof span === 'string' ? kept : { ...span, text: kept });
    room -= text.length;
    if (kept !== text) {
      const total = spans.reduce((sum: number, each) => sum + (typeof each === 'string' ? each : each.text).length, 0);
      shown.push(toned('dim', ` (${counted(total, 'character')} in all: see --verbose)`));
      break;
    }
  }
  return wrap(shown, options, SIDES[side].gutter, SIDES[side].gutter);
}

function marked(side: Side, text: string, { color }: TextOptions): Span {
  const visible = /^[ \n]+$/.test(text) ? spelledOut(text) : folded(text);
  return color ? toned(side, visible) : `${SIDES[side].open}${visible}${SIDES[side].close}`;
}

/** On one line and without its padding, which could push words out of sight. */
function folded(text: string): string {
  return text.replace(/[ \n]+/g, (gap) => (gap.includes('\n') ? ' ↵ ' : ' '));
}

function spelledOut(whitespace: string): string {
  const breaks = whitespace.split('\n').length - 1;
  const spaces = whitespace.split(' ').length - 1;
  if (breaks + spaces < whitespace.length) return whitespace;
  const kinds = [breaks > 0 && counted(breaks, 'line break'), spaces > 0 && counted(spaces, 'space')];
  return `<${kinds.filter(Boolean).join(', ') || 'empty'}>`;
}

/** Splits at long unchanged stretches, keeping a few words on each side of a change. */
function hunksOf(parts: WordPart[]): WordPart[][] {
  const hunks: WordPart[][] = [[]];
  for (const [index, part] of parts.entries()) {
    const text = part.kind === 'same' ? part.text.replace(/[ \n]+/g, (gap) => (gap.includes('\n') ? '\n' : ' ')) : '';
    const [isFirst, isLast] = [index === 0, index === parts.length - 1];
    if (text.length <= CONTEXT * (isFirst || isLast ? 1.5 : 3)) {
      hunks.at(-1)?.push(part);
      continue;
    }
    const head = text.slice(0, CONTEXT).replace(/(?<=\S)\s\S*$/, '');
    const tail = text.slice(-CONTEXT).replace(/^\S*\s(?=\S)/, '');
    if (!isFirst) hunks.at(-1)?.push({ kind: 'same', text: `${head.toWellFormed()} …` });
    if (!isFirst && !isLast) hunks.push([]);
    if (!isLast) hunks.at(-1)?.push({ kind: 'same', text: `… ${tail.toWellFormed()}` });
  }
  return hunks;
}
