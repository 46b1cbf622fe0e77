import { join } from 'node:path';
import { digestOfBytes, shortDigest } from '../model/digest.js';
import { InputError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import { readText } from './disk.js';
import { STATE_FOLDER } from './paths.js';

const KEPT = 1000;

/** Enough of a finding for `waive` to excuse it without starting its server again. */
export type RecentFinding = Pick<Finding, 'id' | 'digest' | 'rule' | 'category' | 'agent' | 'items'>;

function fileOf(root: string): string {
  return join(STATE_FOLDER, 'findings-v1', `${shortDigest(digestOfBytes(root))}.json`);
}

function parse(text: string | null): RecentFinding[] {
  try {
    return JSON.parse(text ?? '[]');
  } catch {
    // Only a convenience: the next run fills it again.
    return [];
  }
}

/** The findings of the project's last runs, newest first. */
export function readRecentFindings(root: string): RecentFinding[] {
  return parse(readText(fileOf(root)));
}

export async function rememberFindings(root: string, findings: Finding[]): Promise<void> {
  const latest = findings.slice(0, KEPT).map(({ id, digest, rule, category, agent, items }) => ({
    id,
    digest,
    rule,
    category,
    agent,
    items: items.slice(0, 10).map(({ server, kind, name }) => ({ server, kind, name })),
  }));
  try {
    const known = new Set(readRecentFindings(root).map(({ digest }) => digest));
    if (latest.every(({ digest }) => known.has(digest))) return;
    const { updatePrivateFile } = await import('./write.js');
    const fresh = new Set(latest.map(({ digest }) => digest));
    await updatePrivateFile(fileOf(root), (text) =>
      JSON.stringify([...latest, ...parse(text).filter(({ digest }) => !fresh.has(digest))].slice(0, KEPT)),
    );
  } catch (error) {
    // A read-only home folder, as in many CI jobs, must not fail the audit.
    if (!(error instanceof InputError)) throw error;
  }
}
