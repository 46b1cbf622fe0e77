import type { Rule } from '../../model/finding.js';

export const TRIFECTA_RULES = {
  standing: {
    id: 'lethal-trifecta',
    category: 'trifecta',
    severity: 'medium',
    summary: "An agent can read private data, take in outsiders' text and send data out",
  },
  introduced: {
    id: 'trifecta-introduced',
    category: 'trifecta',
    severity: 'critical',
    summary: 'A change gives an agent a trifecta that the lock did not have',
  },
  annotation: {
    id: 'misleading-annotation',
    category: 'trifecta',
    severity: 'low',
    summary: "A tool's definition contradicts its own annotation",
  },
  blindSpot: {
    id: 'dispatching-tool',
    category: 'trifecta',
    severity: 'low',
    summary: 'A tool calls other tools that the catalog does not list',
  },
} satisfies Record<string, Rule>;
