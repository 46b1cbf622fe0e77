import { EXIT } from './exit.js';
import type { OutcomeFlags } from './options.js';
import { print } from './terminal.js';

/** Ends a command that checks nothing. */
export async function printOutcome(
  command: string,
  lines: string[],
  { format }: OutcomeFlags,
  status: 'pass' | 'incomplete' = 'pass',
): Promise<void> {
  if (format === 'text') print(...lines);
  else process.stdout.write((await import('../report/json.js')).renderOutcome(command, status, lines));
  process.exitCode ??= EXIT[status];
}
