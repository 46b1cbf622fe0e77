import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfBytes, shortDigest } from '../model/digest.js';

// Lists that are only a convenience: a damaged one is empty, and the next run fills it again.
// The first line is the digest of the rest, since damage can leave valid JSON.

export function projectFile(folder: string, root: string): string {
  return join(folder, shortDigest(digestOfBytes(root)));
}

export function readDisposable<T>(path: string): T[] {
  try {
    const [digest, json = ''] = readFileSync(path, 'utf8').split('\n');
    return digest === digestOfBytes(json) ? JSON.parse(json) : [];
  } catch {
    return [];
  }
}

export async function writeDisposable<T>(path: string, update: (latest: T[]) => T[]): Promise<void> {
  const { updatePrivateFile } = await import('./write.js');
  try {
    await updatePrivateFile(path, () => {
      const json = JSON.stringify(update(readDisposable(path)));
      return `${digestOfBytes(json)}\n${json}`;
    });
  } catch {
    // A read-only or full home folder, as in many CI jobs, must not fail the audit.
  }
}
