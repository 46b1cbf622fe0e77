import { spawnSync } from 'node:child_process';
import { join, posix } from 'node:path';
import { InputError } from '../model/errors.js';
import type { FileSource } from '../model/files.js';
import { decodeText, MAX_FILE_BYTES, pathWithin } from './disk.js';

/** A commit of the repository that holds the project. */
export interface Revision {
  commit: string;
  /** Files as they are in the commit; those outside the repository as they are on disk. */
  files: FileSource;
  /** The absolute paths that differ in the working tree, untracked files included. */
  changedPaths(): string[];
}

export function openRevision(root: string, ref: string, disk: FileSource): Revision {
  const unreadable = (cause: string): InputError =>
    new InputError(
      `cannot read the base revision "${ref}": ${cause}`,
      'Fetch it first; a shallow clone may not hold it.',
    );
  const git = (folder: string, args: string[], input?: string): Buffer => {
    const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: folder, input, maxBuffer: MAX_FILE_BYTES });
    if (status !== 0) throw unreadable(error?.message ?? String(stderr).trim());
    return stdout;
  };
  const top = join(root, String(git(root, ['rev-parse', '--show-cdup'])).trim());
  const commit = String(git(top, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])).trim();
  const names = (args: string[]): string[] => String(git(top, args)).split('\0').filter(Boolean);

  const tracked = new Set(names(['ls-tree', '-r', '-t', '-z', '--name-only', commit]));
  const isTracked = (name: string): boolean => name !== '.' && (tracked.has(name) || isTracked(posix.dirname(name)));

  const read = (path: string): string | null => {
    const name = pathWithin(top, path);
    if (name === null) return disk.read(path);
    if (!isTracked(name)) return null;
    const reply = git(top, ['cat-file', '--batch', '--follow-symlinks'], `${commit}:${name}\n`);
    const start = reply.indexOf('\n') + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(String(reply.subarray(0, start)))?.[1];
    if (size === undefined) return null;
    return decodeText(reply.subarray(start, start + Number(size)), `${disk.label(path)} at ${ref}`);
  };

  const list = (path: string): string[] => {
    const folder = pathWithin(top, path);
    if (folder === null) return disk.list(path);
    return [...tracked].filter((name) => posix.dirname(name) === (folder || '.')).map((name) => posix.basename(name));
  };

  const changedPaths = (): string[] =>
    [
      ...names([
        'diff',
        '--name-only',
        '--no-renames',
        '--no-ext-diff',
        '--ignore-submodules=none',
        '-z',
        commit,
        '--',
      ]),
      ...names(['ls-files', '--others', '--exclude-standard', '-z']),
    ].map((name) => join(top, name));

  return { commit, files: { read, list, label: disk.label }, changedPaths };
}
