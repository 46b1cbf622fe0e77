import { stringField } from '../../model/catalog.js';
import type { Finding, Subject } from '../../model/finding.js';
import type { Json } from '../../model/json.js';
import { unique } from '../../model/lists.js';
import { truncate } from '../../model/text.js';
import { diffLines, sideLines, valueText } from './diff.js';
import { evidenceLines, headline, namesOf, remedyLines, waiverLines } from './findings.js';
import { nameOf, type TextOptions, toned, wrap } from './style.js';

// In characters. Prose gets the most room: it is what the model obeys.
const PROSE_LIMIT = 2000;
const ITEM_LIMIT = 320;

/** One drift finding as an entry of its server's diff. */
export function changeLines(finding: Finding, options: TextOptions): string[] {
  const head = [...headline(finding, options, '  '), ...waiverLines(finding, options)];
  if (finding.rule === 'cosmetic-change' && !options.verbose) return head;
  const names = unique(finding.items.map(({ name }) => nameOf(truncate(name, 120))));
  return [
    ...head,
    ...(names.length > 1 ? wrap([toned('dim', namesOf(names, options))], options, '        ', '        ') : []),
    ...bodyOf(finding, finding.severity === 'critical' ? PROSE_LIMIT : ITEM_LIMIT, options),
  ];
}

function bodyOf({ rule, items, evidence, remedy }: Finding, limit: number, options: TextOptions): string[] {
  const [first] = items;
  if (first === undefined) return [];
  switch (rule) {
    case 'launch-changed':
      return items.flatMap((subject) => fieldLines(subject, Infinity, options));
    case 'variant-suspected':
      return [...evidenceLines(evidence, options), ...remedyLines(remedy, options)];
    case 'code-execution-added':
    case 'leg-added':
    case 'item-added':
      // Of a tool that was there before, the changes that brought the ability have entries of their own.
      if (first.pointer !== '') return evidenceLines(evidence, options);
      return [
        ...sideLines('added', summaryOf(first.after ?? null, options), options, limit),
        ...evidenceLines(evidence.startsWith('was: ') ? '' : evidence, options),
      ];
    case 'instructions-changed':
    case 'description-changed':
      return fieldLines(first, PROSE_LIMIT, options);
    case 'schema-changed':
    case 'annotations-changed':
    case 'metadata-changed':
      return isToldByMessage(first) && !options.verbose ? [] : fieldLines(first, limit, options);
    default:
      return [];
  }
}

function summaryOf(value: Json, { verbose }: TextOptions): string {
  return (verbose ? undefined : stringField(value, 'description')) ?? valueText(value);
}

/** Whether the message holds all that is new: nothing came, a flag or number moved, or a parameter became required. */
function isToldByMessage({ pointer = '', before = null, after = null }: Subject): boolean {
  const isPlain = (value: Json): boolean => value === null || typeof value === 'boolean' || typeof value === 'number';
  const isShort = JSON.stringify([before, after]).length <= 48;
  const isRequiredList = pointer.endsWith('/required') && Array.isArray(after) && after.length <= 6;
  const isKeyword = typeof after === 'string' && (before === null || typeof before === 'string') && isShort;
  return isPlain(after) || isKeyword || (isRequiredList && after.every((name) => String(name).length < 40));
}

function fieldLines({ before = null, after = null }: Subject, limit: number, options: TextOptions): string[] {
  if (after === null) return before === null ? [] : sideLines('removed', valueText(before), options, limit / 5);
  if (before === null) return sideLines('added', valueText(after), options, limit);
  const [old, now] = [valueText(before), valueText(after)];
  return old === now ? [] : diffLines(old, now, options, limit);
}
