import type { Facts } from '../../model/facts.js';
import type { Observation } from '../../model/finding.js';
import { uncoverCharacters } from './concealment/characters.js';
import { fieldsOf } from './fields.js';
import { checkNames } from './names.js';
import { INJECTION_RULES } from './rules.js';

export function checkInjection(facts: Facts): Observation[] {
  const concealed = facts.servers.flatMap((server) =>
    server.items.flatMap((item) =>
      fieldsOf(item).flatMap(({ pointer, text }) =>
        uncoverCharacters(text)
          .hidden.filter(({ points }) => points >= 3)
          .map(
            ({ means, excerpt, decoded }): Observation => ({
              rule: INJECTION_RULES.concealedText,
              confidence: 'high',
              items: [{ server: server.name, kind: item.kind, name: item.name, pointer }],
              content: text,
              message: `Hides text ${means}`,
              evidence: decoded || excerpt,
              remedy: 'Remove the server, or ask its author what the hidden text is for.',
            }),
          ),
      ),
    ),
  );
  return [...concealed, ...checkNames(facts.agents)];
}
