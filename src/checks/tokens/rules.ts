import type { Rule } from '../../model/finding.js';

export const TOKENS_RULES = {
  toolBudget: {
    id: 'tool-budget-exceeded',
    category: 'tokens',
    severity: 'high',
    summary: 'A tool takes more tokens than the policy allows',
  },
  serverBudget: {
    id: 'server-budget-exceeded',
    category: 'tokens',
    severity: 'high',
    summary: "A server's tools take more tokens than the policy allows",
  },
  agentBudget: {
    id: 'agent-budget-exceeded',
    category: 'tokens',
    severity: 'high',
    summary: "An agent's tools take more tokens than the policy allows",
  },
  growthBudget: {
    id: 'growth-budget-exceeded',
    category: 'tokens',
    severity: 'high',
    summary: 'A server has grown since the lock by more than the policy allows',
  },
} satisfies Record<string, Rule>;
