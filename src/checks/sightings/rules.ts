import type { Rule } from '../../model/finding.js';

export const SIGHTINGS_RULES = {
  guardSighting: {
    id: 'guard-sighting',
    category: 'drift',
    severity: 'high',
    summary: 'A server showed a host something that the lock does not approve',
  },
} satisfies Record<string, Rule>;
