import type { Item } from '../../model/catalog.js';
import { isAtLeast, type Observation, type Subject } from '../../model/finding.js';
import { canonicalJson } from '../../model/json.js';
import { groupBy } from '../../model/lists.js';
import type { Field } from './change.js';

/** Whether the change of one field of an item, or a new item at the pointer `''`, brings an injection with it. */
export type InjectionTest = (item: Item, pointer: string, before: Field) => boolean;

export function injectionTests(injections: readonly Observation[]): (server: string) => InjectionTest {
  const keyOf = ({ server, kind, name }: Subject): string => JSON.stringify([server, kind, name]);
  const places = groupBy(
    injections
      .filter(({ rule, severity }) => rule.category === 'injection' && isAtLeast(severity ?? rule.severity, 'medium'))
      .flatMap(({ items, evidence }) => items.map((subject) => ({ subject, evidence }))),
    ({ subject }) => keyOf(subject),
  );
  return (server) =>
    ({ kind, name }, pointer, before) =>
      (places.get(keyOf({ server, kind, name })) ?? []).some(
        ({ subject, evidence }) => isWithin(subject.pointer ?? '', pointer) && !isQuotedIn(before, evidence),
      );
}

function isWithin(inner: string, outer: string): boolean {
  return inner === outer || inner.startsWith(`${outer}/`);
}

/** An injection whose words were approved before is not new, even where the text around it changed. */
function isQuotedIn(before: Field, evidence: string): boolean {
  if (before === undefined) return false;
  const squeeze = (text: string): string => text.replace(/[\s…]+/g, '');
  const quoted = squeeze(evidence);
  return quoted !== '' && squeeze(typeof before === 'string' ? before : canonicalJson(before)).includes(quoted);
}
