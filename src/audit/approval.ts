import { dirname, join } from 'node:path';
import { POLICY_RULES } from '../checks/policy/rules.js';
import { FROZEN_FOLDER } from '../model/code.js';
import { digestOfBytes } from '../model/digest.js';
import type { Finding } from '../model/finding.js';
import { unique } from '../model/lists.js';
import { recordDigest } from '../model/record.js';
import { createRedactor } from '../model/secrets.js';
import { counted, revealLine, truncate } from '../model/text.js';
import { pathWithin } from '../store/disk.js';
import { type CodeRequest, localCode } from './code.js';
import { createFinding } from './judge.js';
import type { Audit } from './run.js';
import type { Session } from './session.js';

const PACKAGE_MANAGER_SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', 'uv.toml'];
const PROSE = /(?:\.(?:md|markdown|rst|adoc)|[\\/](?:README|LICENSE|CHANGELOG)(?:\.txt)?)$/i;
const SHOWN_LINES = 60;

/** The files that decide what is approved, and that differ between the base and the checkout. */
export function changedControlFiles(base: Session, proposed: Session): string[] {
  const lockPath = proposed.lockPath('project');
  const sides = [base, proposed];
  const paths = unique([
    lockPath,
    ...sides.flatMap(({ policyFiles }) => policyFiles),
    proposed.policyPath,
    ...sides.flatMap((side) => filesUnder(side, join(dirname(lockPath), FROZEN_FOLDER))),
    ...PACKAGE_MANAGER_SETTINGS.map((name) => join(proposed.workspace.root, name)),
  ]);
  return paths.filter((path) => textOf(base, path) !== textOf(proposed, path));
}

function filesUnder(session: Session, folder: string): string[] {
  return session.workspace.files.list(folder).flatMap((name) => {
    const inner = filesUnder(session, join(folder, name));
    return inner.length > 0 ? inner : [join(folder, name)];
  });
}

function textOf({ workspace }: Session, path: string): string | null {
  return workspace.files.read(path)?.replaceAll('\r\n', '\n') ?? null;
}

/** Those of the changed paths that could change what a launch runs. */
export function changedCode(code: CodeRequest, changedPaths: string[]): string[] {
  const places = localCode(code);
  return changedPaths.filter((path) =>
    places.some((place) => place === path || (pathWithin(place, path) !== null && !PROSE.test(path))),
  );
}

/** One finding for all that a reviewer must approve; none if there is nothing. */
export async function approvalFinding(
  paths: string[],
  base: Session,
  proposed: Session,
  review: Audit,
): Promise<Finding[]> {
  if (paths.length === 0) return [];
  const { label } = proposed.workspace.files;
  const policyFiles = new Set([...base.policyFiles, ...proposed.policyFiles]);
  const lines: string[] = [];
  for (const path of unique(paths)) {
    lines.push(label(path));
    if (path === proposed.lockPath('project')) lines.push(...serverChanges(review));
    else if (policyFiles.has(path)) lines.push(...(await lineChanges(textOf(base, path), textOf(proposed, path))));
  }
  const more = lines.length > SHOWN_LINES ? [`and ${counted(lines.length - SHOWN_LINES, 'more line')}`] : [];
  const redact = createRedactor([]);
  const observation = {
    rule: POLICY_RULES.approvalNeeded,
    confidence: 'high' as const,
    items: [],
    content: digestOfBytes(lines.join('\n')),
    message: `This request changes what is approved, in ${counted(unique(paths).length, 'file')}`,
    evidence: [...lines.slice(0, SHOWN_LINES).map((line) => truncate(revealLine(redact(line)), 200)), ...more].join(
      '\n',
    ),
    remedy: 'Have someone else review the changes, then run the gate again with --approved.',
  };
  // No threshold lets a request approve itself.
  return [createFinding(observation, { file: label(paths[0] ?? ''), line: 1 }, 'info')];
}

function serverChanges({ servers }: Audit): string[] {
  return servers.flatMap(({ facts: { name, locked, current } }) => {
    if (locked === null) return [`  + server ${name}`];
    if (current === null) return [`  - server ${name}`];
    return recordDigest(locked) === recordDigest(current) ? [] : [`  ~ server ${name}`];
  });
}

async function lineChanges(before: string | null, after: string | null): Promise<string[]> {
  const { diffLines } = await import('diff');
  const changes = diffLines(before ?? '', after ?? '', { maxEditLength: 2000 });
  if (changes === undefined) return ['  rewritten'];
  return changes
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => `  ${added ? '+' : '-'} ${line}`),
    );
}
