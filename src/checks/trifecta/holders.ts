import { LEGS, type Leg, type LegClaim } from '../../model/abilities.js';
import type { AgentFacts, AgentMember, ToolFacts } from '../../model/facts.js';
import type { Confidence } from '../../model/finding.js';
import { compareText } from '../../model/json.js';
import { matchesAny } from '../../model/pattern.js';
import type { ToolRef } from '../../model/trifecta.js';

/** An exposed tool with one of its legs. */
export interface Holder extends ToolRef {
  member: AgentMember;
  tool: ToolFacts;
  claim: LegClaim;
}

export type Holders = Record<Leg, Holder[]>;

export const CONFIDENCE_RANK: Record<Confidence, number> = { high: 2, medium: 1, low: 0 };

/** Sorted by name, so that the order of a config or a catalog changes no finding. */
export function holdersOf({ members }: AgentFacts): Holders {
  const holders: Holders = { private: [], untrusted: [], egress: [] };
  for (const member of members) {
    for (const tool of member.exposed) {
      for (const claim of tool.legs) {
        holders[claim.leg].push({ server: member.server.name, name: tool.item.name, member, tool, claim });
      }
    }
  }
  for (const leg of LEGS) holders[leg].sort((a, b) => compareText(a.server, b.server) || compareText(a.name, b.name));
  return holders;
}

export function legsOf(tools: readonly ToolFacts[]): Leg[] {
  return LEGS.filter((leg) => tools.some((tool) => tool.legs.some((claim) => claim.leg === leg)));
}

export function isAutoApproved({ member, name }: Holder): boolean {
  return matchesAny(name, member.declaration?.autoApproved ?? []);
}

export function refKey({ server, name }: ToolRef): string {
  return JSON.stringify([server, name]);
}

/** Each tool once, in the order given. */
export function distinctRefs(tools: readonly ToolRef[]): ToolRef[] {
  return [...new Map(tools.map(({ server, name }) => [refKey({ server, name }), { server, name }])).values()];
}
