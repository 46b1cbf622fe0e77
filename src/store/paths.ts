import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

const user = envPaths('mcp-audit', { suffix: '' });

/** Holds the user-level lock and policy. */
export const CONFIG_FOLDER: string = user.config;
/** Holds consent, logins and the guard's log. */
export const STATE_FOLDER: string = user.log;
/** Holds installed dependency trees, and work that later runs can reuse. */
export const CACHE_FOLDER: string = user.cache;

/** CI jobs often keep their caches inside the checkout, where a request could supply a result or bytecode. */
export function isCacheTrusted(): boolean {
  const home = homedir();
  for (let folder = CACHE_FOLDER; folder !== home && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return false;
  }
  return true;
}

/** A file that ships in the package. Every chunk of the bundle sits in `dist/`, one step below its root. */
export function shippedPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
