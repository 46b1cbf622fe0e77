import type { Item } from '../../model/catalog.js';
import type { Observation, Rule, Subject } from '../../model/finding.js';
import type { Json } from '../../model/json.js';
import { unique } from '../../model/lists.js';
import { counted, truncate } from '../../model/text.js';
import { type Change, lockCommand } from './change.js';

export function subjectOf(
  server: string,
  { kind, name }: Pick<Subject, 'kind' | 'name'>,
  { pointer, before, after }: Pick<Change, 'pointer' | 'before' | 'after'>,
): Subject {
  return { server, kind, name, pointer, before: before ?? null, after: after ?? null };
}

/** `tool "search"`, or `14 tools`. */
export function whoOf(items: readonly Pick<Item, 'kind' | 'name'>[]): string {
  const kinds = unique(items.map(({ kind }) => kind));
  const names = unique(items.map(({ name }) => name));
  const [kind, name = ''] = [kinds.length === 1 ? kinds[0] : undefined, names[0]];
  if (kind === undefined || names.length > 1) return counted(names.length, kind ?? 'item');
  if (kind === 'server') return 'server identity';
  return kind === 'instructions' ? kind : `${kind} "${truncate(name, 120)}"`;
}

interface Drift {
  items: Subject[];
  message: string;
  evidence: string;
  /** What was judged beyond the subjects' old and new values. */
  detail?: Json;
}

export function observeDrift(rule: Rule, server: string, { items, message, evidence, detail }: Drift): Observation {
  return {
    rule,
    confidence: 'high',
    items,
    content: [detail ?? null, items.map(({ before, after }) => [before ?? null, after ?? null])],
    message,
    evidence,
    remedy: `If the change is expected, review and approve it: ${lockCommand(server)}`,
  };
}
