import type { Rule, Severity } from '../../model/finding.js';

const rule = (id: string, severity: Severity, summary: string): Rule => ({ id, category: 'config', severity, summary });

export const CONFIG_RULES = {
  invalidEntry: rule('invalid-entry', 'medium', 'A config entry is malformed'),
  ignoredEntry: rule('ignored-entry', 'medium', 'A host would not load an entry'),
  ignoredFile: rule('ignored-file', 'high', 'A host would load none of the servers in a file'),
  duplicateKey: rule('duplicate-config-key', 'medium', 'A key is written twice in a config'),
  ineffectiveSetting: rule('ineffective-setting', 'low', 'A setting does nothing in this host'),
  ineffectiveRestriction: rule(
    'ineffective-restriction',
    'medium',
    'An off-switch or tool filter does nothing in this host',
  ),
  unexpandedReference: rule('unexpanded-reference', 'low', 'A reference is in a syntax that this host does not expand'),
  unverifiedGuard: rule('unverified-guard', 'high', 'The guard is started from a file that may not be mcp-audit'),
  literalSecret: rule('literal-secret', 'high', 'A credential is written out in a config'),
  plainHttp: rule('plain-http', 'medium', 'A server on another machine is reached without TLS'),
  downloadToShell: rule('download-to-shell', 'high', 'A launch runs whatever a download returns'),
  blanketApproval: rule('blanket-approval', 'medium', 'Every tool of a server runs without a prompt'),
  broadFilesystem: rule('broad-filesystem', 'high', 'A server is given the home or root folder'),
  privilegedContainer: rule('privileged-container', 'high', 'A container is given control of its host'),
  unsetVariable: rule('unset-variable', 'low', 'A launch refers to a variable that has no value here'),
  notCheckedLive: rule('not-checked-live', 'info', 'The policy has a server checked from the lock alone'),
} satisfies Record<string, Rule>;
