import type { AgentFacts, Facts } from '../../model/facts.js';
import type { Observation } from '../../model/finding.js';
import type { Trifecta } from '../../model/trifecta.js';
import { observeTrifecta } from './finding.js';

export { assessTrifecta } from './assess.js';

export function checkTrifecta(facts: Facts, assessed: Map<AgentFacts, Trifecta>): Observation[] {
  return [...assessed]
    .filter(([, { complete }]) => complete)
    .map(([agent, trifecta]) => observeTrifecta(facts, agent, trifecta));
}
