import { join } from 'node:path';
import { digestOfBytes, shortDigest } from '../model/digest.js';
import { InputError } from '../model/errors.js';
import { readText } from './disk.js';

// Lists that are only a convenience: a damaged one is empty, and the next run fills it again.

export function projectFile(folder: string, root: string): string {
  return join(folder, `${shortDigest(digestOfBytes(root))}.json`);
}

export function readDisposable<T>(path: string): T[] {
  try {
    return JSON.parse(readText(path) ?? '[]');
  } catch {
    return [];
  }
}

export async function writeDisposable<T>(path: string, update: (latest: T[]) => T[]): Promise<void> {
  const { updatePrivateFile } = await import('./write.js');
  try {
    await updatePrivateFile(path, () => JSON.stringify(update(readDisposable(path))));
  } catch (error) {
    // A read-only home folder, as in many CI jobs, must not fail the audit.
    if (!(error instanceof InputError)) throw error;
  }
}
