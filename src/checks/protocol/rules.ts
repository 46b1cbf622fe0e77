import type { Rule } from '../../model/finding.js';

export const PROTOCOL_RULES = {
  duplicateKey: {
    id: 'duplicate-json-key',
    category: 'protocol',
    severity: 'high',
    summary: 'An answer gives one JSON key two values, so a host may read text that the audit did not',
  },
  unpinnedSkill: {
    id: 'unpinned-skill',
    category: 'protocol',
    severity: 'medium',
    summary: 'A skill has no digests for its files, so its content can change unseen',
  },
  malformedItem: {
    id: 'malformed-item',
    category: 'protocol',
    severity: 'low',
    summary: 'An item does not have the shape that the protocol requires',
  },
  duplicateName: {
    id: 'duplicate-name',
    category: 'protocol',
    severity: 'low',
    summary: 'One server lists different items under the same name',
  },
  invalidHeader: {
    id: 'invalid-header-annotation',
    category: 'protocol',
    severity: 'low',
    summary: 'A tool has an x-mcp-header annotation that clients must reject',
  },
  stdoutNoise: {
    id: 'stdout-noise',
    category: 'protocol',
    severity: 'low',
    summary: 'A server writes other text among its protocol messages',
  },
  unstableList: {
    id: 'unstable-list',
    category: 'protocol',
    severity: 'low',
    summary: 'A list changed while it was being read',
  },
} satisfies Record<string, Rule>;
