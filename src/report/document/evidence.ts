import { type Item, itemKey } from '../../model/catalog.js';
import type { Finding, Subject } from '../../model/finding.js';
import { canonicalJson, type Json, valueAt } from '../../model/json.js';
import { groupBy } from '../../model/lists.js';
import type { Report } from '../../model/report.js';
import { counted, formatNumber, truncate } from '../../model/text.js';
import { diffWords } from '../words.js';
import { type Block, code, paragraph, quiet, type Text } from './model.js';

/** Characters of unchanged or innocent text that are kept on each side of what matters. */
const CONTEXT = 160;

export type Evidence = (finding: Finding) => Block[];

/** Shows what a finding rests on in about `room` characters: the change, or the evidence marked in its own text. */
export function createEvidence(report: Report, room: number): Evidence {
  const catalogs = new Map(report.servers.map((server) => [server.name, groupBy(server.items, itemKey)]));
  const versionsOf = (subject: Subject): Item[] => catalogs.get(subject.server)?.get(itemKey(subject)) ?? [];
  return (finding) => {
    const changes = changeBlocks(finding.items, room);
    if (finding.evidence === '') return changes;
    const [subject] = finding.items;
    const sources = subject ? versionsOf(subject).map(({ value }) => valueAt(value, subject.pointer ?? '')) : [];
    const marked = sources.map((source) => markedIn(source, finding.evidence)).find((text) => text !== null);
    return [{ type: 'quote', text: within(room, marked ?? [finding.evidence]) }, ...changes];
  };
}

function markedIn(source: Json | undefined, evidence: string): Text | null {
  const excerpt = evidence.replace(/^…|…$/g, '');
  const start = typeof source === 'string' && excerpt !== '' ? source.indexOf(excerpt) : -1;
  if (typeof source !== 'string' || start < 0) return null;
  const after = source.slice(start + excerpt.length);
  return [tail(source.slice(0, start)), { type: 'mark', text: excerpt }, truncate(after, CONTEXT)];
}

function changeBlocks(items: Subject[], room: number): Block[] {
  const changed = items.filter((item) => item.before !== undefined || item.after !== undefined);
  const distinct = groupBy(changed, ({ before = null, after = null }) => canonicalJson([before, after]));
  const blocks: Block[] = [];
  let left = room;
  let shown = 0;
  for (const [subject] of distinct.values()) {
    if (subject === undefined || left <= 0) break;
    const text = within(left, difference(subject.before ?? null, subject.after ?? null));
    if (distinct.size > 1) blocks.push(paragraph(code(truncate(`${subject.name}${subject.pointer ?? ''}`, CONTEXT))));
    blocks.push({ type: 'quote', text });
    left -= CONTEXT + text.reduce((sum: number, inline) => sum + textOf(inline).length, 0);
    shown++;
  }
  return shown < distinct.size
    ? [...blocks, paragraph(quiet(`And ${counted(distinct.size - shown, 'more change')}.`))]
    : blocks;
}

function difference(before: Json, after: Json): Text {
  const parts = diffWords(readable(before), readable(after));
  return parts.map(({ kind, text }, index) => {
    if (kind !== 'same') return { type: kind, text };
    if (index === 0) return tail(text);
    if (index === parts.length - 1) return truncate(text, CONTEXT);
    return text.length > 2 * CONTEXT ? `${truncate(text, CONTEXT)} ${tail(text)}` : text;
  });
}

function readable(value: Json): string {
  if (value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}

function tail(text: string): string {
  return text.length > CONTEXT ? `…${text.slice(-CONTEXT).toWellFormed()}` : text;
}

function textOf(inline: Text[number]): string {
  return typeof inline === 'string' ? inline : inline.text;
}

/** Never cuts silently: what is left out may be the part that matters. */
function within(room: number, text: Text): Text {
  const kept: Text = [];
  let left = room;
  for (const inline of text) {
    if (left > 0) {
      const cut = truncate(textOf(inline), left);
      kept.push(typeof inline === 'string' ? cut : { ...inline, text: cut });
    }
    left -= textOf(inline).length;
  }
  return left < 0 ? [...kept, quiet(` (${formatNumber(-left)} more characters not shown)`)] : kept;
}
