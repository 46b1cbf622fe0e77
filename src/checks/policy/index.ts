import type { Facts, ServerStatus } from '../../model/facts.js';
import type { Observation } from '../../model/finding.js';
import { checkOriginAllowed, checkServerAllowed } from './allowed.js';
import { checkAllowlistPresent, checkAllowlistsEnforced } from './allowlists.js';

const NOT_LOADED: ServerStatus[] = ['disabled', 'ignored', 'removed'];

export function checkPolicy({ servers, agents, policy }: Facts): Observation[] {
  const loaded = servers.filter(({ status }) => !NOT_LOADED.includes(status));
  return [
    ...loaded.flatMap((server) => [
      ...checkServerAllowed(server, policy.allow.servers),
      ...checkOriginAllowed(server, policy.allow.origins),
      ...checkAllowlistPresent(server, policy),
    ]),
    ...agents.flatMap((agent) => checkAllowlistsEnforced(agent, policy)),
  ];
}
