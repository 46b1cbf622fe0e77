import type { Command } from 'commander';
import { examples, type ReportFlags, withIdleYes, withOutput, withSelection } from '../options.js';

export function addList(program: Command): void {
  const command = program
    .command('list')
    .summary('show which servers are declared, and where')
    .description('Show which servers are declared, and where. Starts nothing.');
  withIdleYes(withOutput(withSelection(command)))
    .addHelpText('after', examples('list', 'list --scope all', 'list --config claude_desktop_config.json'))
    .action(async (flags: ReportFlags) => (await import('../run.js')).runReport('list', 'declared', [], flags));
}
