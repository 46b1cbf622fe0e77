import { type Command, InvalidArgumentError } from 'commander';
import type { Selection } from '../../audit/request.js';
import { examples, type OutcomeFlags, repeatable, withIdleYes, withOutcome, withSelection } from '../options.js';

export interface WaiveFlags extends Selection, OutcomeFlags {
  catalog: string[];
  reason: string;
  expires?: string;
}

export function addWaive(program: Command): void {
  const command = program
    .command('waive')
    .summary('accept one finding, for a time')
    .description('Accept one finding by adding a waiver to the policy, or renew its waiver. Starts nothing.')
    .argument('<id>', 'the id of a finding in a recent run')
    .requiredOption('--reason <text>', 'why it is acceptable', parseReason)
    .option('--expires <date>', 'the last day on which it holds, as YYYY-MM-DD (default: in 90 days)', parseDate)
    .addOption(repeatable('--catalog <file>', 'look for the finding in this saved catalog'));
  withIdleYes(withOutcome(withSelection(command)))
    .addHelpText('after', examples('waive 7f3a9c1e42d0 --reason "Reviewed: the text is a usage example"'))
    .action(async (id: string, flags: WaiveFlags) => (await import('../edit-policy.js')).waive(id, flags));
}

function parseReason(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Say why the finding is acceptable.');
  return text.trim();
}

function parseDate(text: string): string {
  // A day that does not exist would roll over into the next month.
  const isDay = /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
  if (!isDay) throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
  if (text < new Date().toISOString().slice(0, 10)) throw new InvalidArgumentError('That day has passed.');
  return text;
}
