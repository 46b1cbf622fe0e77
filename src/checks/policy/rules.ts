import type { Rule, Severity } from '../../model/finding.js';

const rule = (id: string, severity: Severity, summary: string): Rule => ({ id, category: 'policy', severity, summary });

export const POLICY_RULES = {
  approvalNeeded: rule('approval-needed', 'critical', 'A pull request changes what is approved'),
  serverNotAllowed: rule('server-not-allowed', 'high', 'A server is not among those that the policy allows'),
  originNotAllowed: rule('origin-not-allowed', 'high', 'A remote origin is not among those that the policy allows'),
  allowlistMissing: rule('allowlist-missing', 'high', 'A server lacks the tool allowlist that the policy requires'),
  allowlistUnenforced: rule('allowlist-unenforced', 'medium', 'A host sees tools that the allowlist leaves out'),
  unknownServer: rule('policy-unknown-server', 'low', 'The policy names a server that is not declared'),
  unknownTool: rule('policy-unknown-tool', 'low', 'The policy names a tool that the server does not have'),
  waiverExpired: rule('waiver-expired', 'medium', 'A waiver has expired'),
  waiverExpiring: rule('waiver-expiring', 'low', 'A waiver expires within two weeks'),
  waiverUnused: rule('waiver-unused', 'low', 'A waiver matches no finding'),
} satisfies Record<string, Rule>;
