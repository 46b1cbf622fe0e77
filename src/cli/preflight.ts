// Runs before any other module, since some ask for these two folders as they load.
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { EXIT } from './exit.js';

function requireFolder(find: () => string, cause: string, hint: string): void {
  try {
    if (isAbsolute(find())) return;
  } catch {
    // Told below.
  }
  process.stderr.write(`error: ${cause}\nhint: ${hint}\n`);
  process.exit(EXIT.error);
}

// With an empty HOME, consent and cached code would be looked for in the checkout.
requireFolder(homedir, 'there is no home folder', 'Set HOME to an absolute path; it need not be writable.');
requireFolder(process.cwd, 'the current folder no longer exists', 'Change to one that does.');
