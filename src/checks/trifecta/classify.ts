import { type Abilities, LEGS, type Leg, type LegClaim } from '../../model/abilities.js';
import { type Item, stringField } from '../../model/catalog.js';
import { matchesPattern } from '../../model/pattern.js';
import type { ServerPolicy } from '../../model/policy.js';

const READS = /\b(?:get|list|read|search|query|fetch|find|open|extract|crawl)\b/;
const RUNS_CODE = /\b(?:run|exec|execute|start) (?:command|shell|script|code|process)\b/;
const OBJECTS: Record<Leg, RegExp> = {
  private: /\b(?:files?|director(?:y|ies)|e?mails?|notes?|database|sql|graph|messages?|repositor(?:y|ies))\b/,
  untrusted: /\b(?:web|urls?|e?mails?|issues?|comments?|tickets?|messages?)\b/,
  egress: /\b(?:send|post|publish|reply|forward|upload|urls?)\b/,
};

export function classifyTools(_server: string, items: Item[], corrections: ServerPolicy['legs']): Map<Item, Abilities> {
  return new Map(items.filter(({ kind }) => kind === 'tool').map((item) => [item, classify(item, corrections)]));
}

function classify(item: Item, corrections: ServerPolicy['legs']): Abilities {
  const text = `${item.name} ${stringField(item.value, 'description')?.slice(0, 120) ?? ''}`
    .toLowerCase()
    .replace(/[_-]/g, ' ');
  const runsCode = RUNS_CODE.test(text);
  const legs = LEGS.flatMap((leg): LegClaim[] => {
    const correction = corrections.findLast((entry) => entry.leg === leg && matchesPattern(item.name, entry.tool));
    if (correction) return correction.present ? [{ leg, confidence: 'high', evidence: correction.reason }] : [];
    if (runsCode) return [{ leg, confidence: 'high', evidence: 'runs code on the host' }];
    const word = leg === 'egress' || READS.test(text) ? OBJECTS[leg].exec(text)?.[0] : undefined;
    return word === undefined ? [] : [{ leg, confidence: 'medium', evidence: `mentions "${word}"` }];
  });
  return { legs, runsCode, dispatches: false };
}
