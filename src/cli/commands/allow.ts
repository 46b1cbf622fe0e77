import type { Command } from 'commander';
import type { Selection } from '../../audit/request.js';
import { examples, type OutcomeFlags, withIdleYes, withOutcome, withSelection } from '../options.js';

export function addAllow(program: Command): void {
  const command = program
    .command('allow')
    .summary('start a tool allowlist from the locked tools')
    .description('Write the locked tools of each server into the policy, as an allowlist to trim. Starts nothing.')
    .argument('[server...]', 'only these servers');
  withIdleYes(withOutcome(withSelection(command)))
    .addHelpText('after', examples('allow', 'allow github'))
    .action(async (servers: string[], flags: Selection & OutcomeFlags) =>
      (await import('../edit-policy.js')).allow(servers, flags),
    );
}
