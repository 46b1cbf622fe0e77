import type { Command } from 'commander';
import { examples, type ReportFlags, withAudit, withBase } from '../options.js';

export function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .summary('check configs and live servers against the lock and the policy')
    .description(
      'Check configs and live servers against the lock and the policy. Starts only launches that match the lock.',
    )
    .argument('[server...]', 'only these servers')
    .option('--offline', 'check the locked catalogs; start nothing and use no network');
  withBase(withAudit(command))
    .addHelpText(
      'after',
      examples('verify', 'verify --offline', 'verify --base origin/main --only-new -o results.sarif'),
    )
    .action(async (servers: string[], flags: ReportFlags & { offline?: boolean }) =>
      (await import('../run.js')).runReport('verify', flags.offline ? 'locked' : 'approved', servers, flags),
    );
}
