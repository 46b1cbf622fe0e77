import type { Selection } from '../audit/request.js';
import { openSession, type Session } from '../audit/session.js';
import { findTargets, type Target } from '../audit/targets.js';
import { openWorkspace } from '../audit/workspace.js';

/** The named servers, or all, with their entries and records. Nothing is started or judged. */
export async function selectServers(
  servers: string[],
  selection: Selection,
): Promise<{ session: Session; targets: Target[] }> {
  const session = await openSession(openWorkspace(), selection);
  const request = { ...selection, command: 'verify', reach: 'locked', timeoutMs: 0 } as const;
  const { targets } = await findTargets(session, { ...request, servers, catalog: [] });
  return { session, targets: targets.filter(({ isSelected }) => isSelected) };
}
