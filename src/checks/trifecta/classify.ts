import { type Abilities, LEGS, type Leg, type LegClaim } from '../../model/abilities.js';
import type { Item } from '../../model/catalog.js';
import { matchesPattern } from '../../model/pattern.js';
import type { ServerPolicy } from '../../model/policy.js';
import { type Context, contextsOf } from './context.js';
import { type Claim, claim, type Reason } from './legs/claim.js';
import { EGRESS_REASONS } from './legs/egress.js';
import { codeExecution, dispatches } from './legs/powers.js';
import { PRIVATE_REASONS } from './legs/private.js';
import { UNTRUSTED_REASONS } from './legs/untrusted.js';
import { type Profile, profileOf } from './profile.js';

/** Strongest first: the first that holds is the evidence. */
const REASONS: Record<Leg, Reason[]> = {
  private: PRIVATE_REASONS,
  untrusted: UNTRUSTED_REASONS,
  egress: EGRESS_REASONS,
};

/** Judges the tools among `items` from the catalog alone, so what the user calls a server changes nothing. */
export function classifyTools(_server: string, items: Item[], corrections: ServerPolicy['legs']): Map<Item, Abilities> {
  const tools = items.filter(({ kind }) => kind === 'tool');
  const profiles = tools.map(profileOf);
  const contexts = contextsOf(profiles, items);
  return new Map(
    tools.map((item, index) => {
      const own = corrections.filter(({ tool }) => matchesPattern(item.name, tool));
      return [item, classify(profiles[index] as Profile, contexts[index] as Context, own)];
    }),
  );
}

function classify(tool: Profile, context: Context, corrections: ServerPolicy['legs']): Abilities {
  const execution = codeExecution(tool, context);
  const legs = LEGS.flatMap((leg): LegClaim[] => {
    const correction = corrections.findLast((entry) => entry.leg === leg);
    if (correction)
      return correction.present ? [{ leg, ...claim('high', `the policy says: ${correction.reason}`) }] : [];
    const found = execution === null ? firstReason(leg, tool, context) : claim('high', execution);
    return found === null ? [] : [{ leg, ...found }];
  });
  return { legs, runsCode: execution !== null, dispatches: dispatches(tool) };
}

function firstReason(leg: Leg, tool: Profile, context: Context): Claim | null {
  for (const reason of REASONS[leg]) {
    const found = reason(tool, context);
    if (found !== null) return found;
  }
  return null;
}
