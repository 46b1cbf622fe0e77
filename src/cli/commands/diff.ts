import type { Command } from 'commander';
import { examples, type ReportFlags, withAudit } from '../options.js';

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('show what changed, most important first')
    .description('Show what changed: by default between the lock and the live servers.')
    .argument('[server...]', 'only these servers')
    .option('--from <file>', 'the older side: a lockfile or a catalog (default: the lock)')
    .option('--to <file>', 'the newer side: a lockfile or a catalog; starts nothing');
  withAudit(command)
    .addHelpText('after', examples('diff', 'diff notes', 'diff --from old.json --to new.json'))
    .action(async (servers: string[], flags: ReportFlags) =>
      (await import('../run.js')).runReport('diff', flags.to === undefined ? 'approved' : 'locked', servers, flags),
    );
}
