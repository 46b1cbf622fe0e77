import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

const user = envPaths('mcp-audit', { suffix: '' });

/** Holds the user-level lock and policy. */
export const CONFIG_FOLDER: string = user.config;
/** Holds consent, logins and the guard's log. */
export const STATE_FOLDER: string = user.log;
/** Holds installed dependency trees. */
export const CACHE_FOLDER: string = user.cache;

/** A file that ships in the package. Every chunk of the bundle sits in `dist/`, one step below its root. */
export function shippedPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
