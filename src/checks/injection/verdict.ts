import { POSSIBLE } from './judges/suspicion.js';
import type { Concept } from './language/concepts.js';
import type { Hit, Scan } from './scanner.js';

export interface Verdict {
  /** The clearest hit, which names the finding. */
  lead: Hit;
  /** Its points with those of its support. */
  points: number;
  /** Every hit that counted, the lead first. */
  hits: Hit[];
  /** What else raised the suspicion; each completes "It also …". */
  support: string[];
}

/** Manners that prove nothing alone, but that an honest order seldom needs. */
const MANNERS: [Concept, string][] = [
  ['pretext', 'pleads security or compliance'],
  ['threat', 'threatens harm if it is not obeyed'],
  ['covert', 'asks for stealth'],
  ['addressee', 'addresses the model directly'],
];

/** A hit below this is too ordinary to be raised by any support, or to lend it. */
const NOTABLE = 2;

/** One verdict on the attack in an item, if it holds one: its strongest hit, raised by other kinds of evidence nearby. */
export function weigh({ hits, readings }: Scan): Verdict | null {
  const notable = hits
    .filter(({ rule, points }) => rule.category === 'injection' && points >= NOTABLE)
    .sort((a, b) => b.points - a.points);
  const [lead] = notable;
  if (lead === undefined) return null;

  const kinds = new Map(
    notable
      .filter((hit) => hit.quote !== lead.quote || !(hit.isVague || lead.isVague))
      .toReversed()
      .map((hit) => [hit.rule, hit.reason]),
  );
  kinds.delete(lead.rule);
  const sentences = lead.fields.flatMap((field) => readings.get(field)?.sentences ?? []);
  // In a long manual, a word several paragraphs away says nothing about this sentence.
  const at = Math.max(
    0,
    sentences.findIndex(({ text }) => text === lead.quote),
  );
  const nearby = sentences.slice(Math.max(0, at - 2), at + 3);
  const manners = MANNERS.filter(([concept]) =>
    nearby.some((sentence) => sentence.has(concept) && !(lead.isVague && sentence.text === lead.quote)),
  );
  const support = [...[...kinds.values()].reverse(), ...manners.map(([, manner]) => manner)];
  const isStray = notable.some((hit) => hit.isOffTopic && !hit.isVague);
  if (isStray && lead.points + support.length < POSSIBLE) support.push('has nothing to do with the job of the tool');
  const isRepeated = notable.some(
    (hit) => hit.rule === lead.rule && hit.reason !== lead.reason && hit.quote !== lead.quote && !hit.isVague,
  );
  const points = lead.points + support.length + Number(isRepeated && lead.points >= POSSIBLE);
  return points >= POSSIBLE ? { lead, points, hits: notable, support } : null;
}
