import { LEGS, type Leg } from '../../model/abilities.js';
import type { AgentFacts } from '../../model/facts.js';
import type { Policy } from '../../model/policy.js';
import type { PathStep, Trifecta } from '../../model/trifecta.js';
import { cutFor } from './cuts.js';
import {
  CONFIDENCE_RANK,
  distinctRefs,
  type Holder,
  type Holders,
  holdersOf,
  isAutoApproved,
  legsOf,
} from './holders.js';

const ORDER_OF_A_LEAK: Leg[] = ['untrusted', 'private', 'egress'];
/** Between cuts of one size: an agent that cannot send is the most useful of the three. */
const ORDER_OF_CUTS: Leg[] = ['egress', 'untrusted', 'private'];

export function assessTrifecta(agent: AgentFacts, policy: Policy): Trifecta {
  const holders = holdersOf(agent);
  const builtInTools = agent.host?.builtInTools ?? [];
  const counted = policy.trifecta.builtInTools;
  const isBuiltIn = (leg: Leg): boolean => builtInTools.some(({ legs }) => legs.includes(leg));
  const withBuiltIn = LEGS.every((leg) => holders[leg].length > 0 || isBuiltIn(leg));
  const complete = counted ? withBuiltIn : LEGS.every((leg) => holders[leg].length > 0);
  const selfSufficient = agent.members
    .filter(({ exposed }) => legsOf(exposed).length === LEGS.length)
    .map(({ server }) => server.name)
    .sort();
  // Hiding a server's tools cannot take away a leg that a counted built-in tool also holds.
  const cuttable = complete ? ORDER_OF_CUTS.filter((leg) => !(counted && isBuiltIn(leg))) : [];
  return {
    complete,
    cuts: cuttable
      .map((leg) => cutFor(leg, holders[leg], agent, policy))
      .sort((a, b) => a.tools.length - b.tools.length),
    path: complete ? plausiblePath(agent, holders, new Set(selfSufficient)) : [],
    selfSufficient,
    legs: {
      private: distinctRefs(holders.private),
      untrusted: distinctRefs(holders.untrusted),
      egress: distinctRefs(holders.egress),
    },
    blindSpots: agent.members.flatMap(({ server, exposed }) =>
      exposed.filter((tool) => tool.dispatches).map(({ item }) => ({ server: server.name, name: item.name })),
    ),
    builtIn: { tools: builtInTools, complete: withBuiltIn, counted },
  };
}

/** Auto-approval plays no part in the choice: it differs between machines, and the finding must not. */
function plausiblePath(agent: AgentFacts, holders: Holders, selfSufficient: Set<string>): PathStep[] {
  const chosen: Holder[] = [];
  const plausibility = ({ claim, server, tool }: Holder): number =>
    16 * CONFIDENCE_RANK[claim.confidence] +
    8 * Number(chosen.every((step) => step.tool !== tool)) +
    4 * Number(selfSufficient.has(server)) +
    2 * Number(chosen[0]?.server === server) +
    Number(tool.legs.length === 1);
  return ORDER_OF_A_LEAK.map((leg) => {
    if (holders[leg].length === 0) return builtInStep(agent, leg);
    const best = holders[leg].reduce((a, b) => (plausibility(b) > plausibility(a) ? b : a));
    chosen.push(best);
    const { server, name, claim } = best;
    return { server, name, leg, evidence: claim.evidence, autoApproved: isAutoApproved(best) };
  });
}

function builtInStep({ host, name: agent }: AgentFacts, leg: Leg): PathStep {
  const name = host?.builtInTools.find(({ legs }) => legs.includes(leg))?.name ?? '';
  return { server: agent, name, leg, evidence: `built into ${host?.title}`, autoApproved: false };
}
