import type { Item } from '../../model/catalog.js';
import type { Observation, Rule } from '../../model/finding.js';
import { canonicalJson } from '../../model/json.js';
import { groupBy, unique } from '../../model/lists.js';
import { type Change, sidesOf } from './change.js';
import { distinct } from './edits.js';
import { observeDrift, subjectOf, whoOf } from './observation.js';
import { DRIFT_RULES } from './rules.js';

export interface ItemChange extends Change {
  item: Item;
  bringsInjection: boolean;
}

const RULES: Record<Change['aspect'], Rule> = {
  prose: DRIFT_RULES.descriptionChanged,
  schema: DRIFT_RULES.schemaChanged,
  annotations: DRIFT_RULES.annotationsChanged,
  metadata: DRIFT_RULES.metadataChanged,
  cosmetic: DRIFT_RULES.cosmeticChange,
};

export function markInjection(observation: Observation): Observation {
  return { ...observation, severity: 'critical', message: `${observation.message}, which brings an injection` };
}

/** One finding for each change, however many items repeat it, and one for all that is cosmetic. */
export function observeChanges(server: string, changes: readonly ItemChange[]): Observation[] {
  return [...groupBy(changes, groupKey).values()].flatMap((repeats) => {
    // Two eras can make the same change to two versions of one item.
    const group = distinct(repeats, ({ item, pointer, before, after }) =>
      canonicalJson([item.kind, item.name, pointer, before ?? null, after ?? null]),
    );
    const [first] = group;
    if (first === undefined) return [];
    const who = whoOf(group.map(({ item }) => item));
    const words = unique(group.map((change) => change.words)).join('; ');
    const isInstructions = first.item.kind === 'instructions';
    const observation = observeDrift(isInstructions ? DRIFT_RULES.instructionsChanged : RULES[first.aspect], server, {
      items: group.map((change) => subjectOf(server, change.item, change)),
      message: isInstructions ? `${who} ${words}` : `${who}: ${words}`,
      evidence: first.aspect === 'cosmetic' ? words : sidesOf(first.before, first.after),
      detail: first.required ?? null,
    });
    return [first.bringsInjection ? markInjection(observation) : observation];
  });
}

function groupKey({ aspect, item, words, before, after, bringsInjection }: ItemChange): string {
  if (aspect === 'cosmetic') return aspect;
  const edit =
    typeof before === 'string' && typeof after === 'string' ? editOf(before, after) : [before ?? null, after ?? null];
  return canonicalJson([item.kind, words, bringsInjection, edit]);
}

/** The whole words that went and came, without the text around them: one sentence added to ten tools is one edit. */
function editOf(before: string, after: string): string[] {
  const shorter = Math.min(before.length, after.length);
  const isBreak = (text: string, at: number): boolean => !/\S\S/.test(text.slice(Math.max(0, at - 1), at + 1));
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head > 0 && !(isBreak(before, head) && isBreak(after, head))) head--;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && !(isBreak(before, before.length - tail) && isBreak(after, after.length - tail))) tail--;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}
