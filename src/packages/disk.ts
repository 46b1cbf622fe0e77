import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { type Digest, digestOfBytes } from '../model/digest.js';
import { isObject, type JsonObject } from '../model/json.js';

const MAX_SCRIPT_BYTES = 128 * 1024 * 1024;

/** Null for anything but a regular file or a folder. The path may be any argument, so no error is a fault. */
export function kindOf(path: string): 'file' | 'folder' | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : null;
  } catch {
    return null;
  }
}

export function realPath(path: string): string {
  return kindOf(path) === null ? path : realpathSync.native(path);
}

export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** The folder and each one above it, nearest first. */
export function upward(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upward(dirname(folder))];
}

/** The same on every machine: the path within the project, or only the name of a file outside it. */
export function portableName(root: string, path: string): string {
  return isWithin(root, path) ? relative(root, path).replaceAll(sep, '/') : basename(path);
}

/** One character for each byte, so that a script in any encoding keeps its identity. */
export function readBytes(path: string): string {
  if (statSync(path).size > MAX_SCRIPT_BYTES) throw new Error(`${path} is larger than the limit of 128 MiB`);
  return readFileSync(path, 'latin1').replace(/^\xEF\xBB\xBF/, '');
}

/** Checkouts differ in line endings, so those are left out. */
export function digestOfScript(path: string): Digest {
  return digestOfBytes(Buffer.from(readBytes(path).replaceAll('\r\n', '\n'), 'latin1'));
}

/** Empty where there is no such file or it is no JSON object: the package manager would pass over it too. */
export function readManifest(path: string): JsonObject {
  if (kindOf(path) !== 'file') return {};
  try {
    const manifest: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    return isObject(manifest) ? manifest : {};
  } catch {
    return {};
  }
}
