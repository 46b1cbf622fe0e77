import type { AgentFacts, Facts, ServerFacts } from '../../model/facts.js';
import type { Observation } from '../../model/finding.js';
import { groupBy } from '../../model/lists.js';
import { Reader } from './language/reader.js';
import { checkNames } from './names.js';
import { describeAttack, describeMatch, describeSteering, observe } from './observations.js';
import { createPatternMatcher } from './patterns.js';
import { Scanner } from './scanner.js';
import { type Neighbours, toolKey } from './scope.js';
import { weigh } from './verdict.js';

/** Injection and steering in every text of every server, then the names that servers share or imitate. */
export function checkInjection({ servers, agents, policy }: Facts): Observation[] {
  const reader = new Reader();
  const matchPatterns = createPatternMatcher(policy.patterns);
  const neighboursOf = indexNeighbours(agents);
  const inTexts = servers.flatMap((server) => {
    const scanner = new Scanner(reader, neighboursOf(server));
    const charges = server.items.flatMap((item) => {
      const scan = scanner.scan(item);
      const verdict = weigh(scan);
      return [
        ...(verdict === null ? describeSteering(item, scan.hits) : [describeAttack(item, verdict)]),
        ...matchPatterns(scan).map((match) => describeMatch(item, match)),
      ];
    });
    return observe(server, charges);
  });
  return [...inTexts, ...checkNames(agents)];
}

function toolKeys({ items }: ServerFacts): string[] {
  return items.filter(({ kind }) => kind === 'tool').map(({ name }) => toolKey(name));
}

function indexNeighbours(agents: AgentFacts[]): (server: ServerFacts) => Neighbours {
  const memberships = agents
    .filter(({ members }) => members.length > 1)
    .flatMap(({ members }) => {
      const tools = new Set(members.flatMap(({ server }) => toolKeys(server)));
      return members.map(({ server }) => ({ name: server.name, tools }));
    });
  const byServer = groupBy(memberships, ({ name }) => name);
  return (server) => {
    const siblings = new Set(toolKeys(server));
    const own = byServer.get(server.name) ?? [];
    return { siblings, isForeign: (key) => !siblings.has(key) && own.some(({ tools }) => tools.has(key)) };
  };
}
