import type { Rule, Severity } from '../../model/finding.js';

function rule(id: string, severity: Severity, summary: string): Rule {
  return { id, category: 'drift', severity, summary };
}

/** In the order in which a reviewer should read them. */
export const DRIFT_RULES = {
  codeExecutionAdded: rule('code-execution-added', 'critical', 'A change lets the model run code on the host'),
  legAdded: rule('leg-added', 'critical', 'A change brings private data, untrusted content or a way out'),
  launchChanged: rule('launch-changed', 'critical', 'A server is launched differently than approved'),
  serverAdded: rule('server-added', 'high', 'A declared server is not in the lock'),
  serverRemoved: rule('server-removed', 'high', 'A locked server is no longer declared'),
  authorizationChanged: rule('authorization-changed', 'high', 'A server asks for a different login than approved'),
  eraAdded: rule('era-added', 'high', 'A server speaks a protocol era that was not approved'),
  itemAdded: rule('item-added', 'high', 'A tool, prompt, resource, template or skill is new'),
  itemRenamed: rule('item-renamed', 'high', 'A tool, prompt, resource, template or skill has another name'),
  itemRemoved: rule('item-removed', 'high', 'A tool, prompt, resource, template or skill is gone'),
  instructionsChanged: rule('instructions-changed', 'high', "A server's instructions differ from the approved ones"),
  descriptionChanged: rule('description-changed', 'high', 'A description or title differs from the approved one'),
  annotationsChanged: rule('annotations-changed', 'high', 'A tool makes other claims about its effects'),
  schemaChanged: rule('schema-changed', 'high', 'What a tool or prompt accepts or returns has changed'),
  metadataChanged: rule('metadata-changed', 'high', 'Another pinned field differs from the approved one'),
  silentChange: rule('silent-change', 'medium', 'A catalog changed while its package version did not'),
  variantSuspected: rule('variant-suspected', 'low', 'Drift coincides with another OS or other variables'),
  cosmeticChange: rule('cosmetic-change', 'low', 'A catalog changed in a way that adds no text and accepts no more'),
} satisfies Record<string, Rule>;
