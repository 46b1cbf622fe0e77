import type { Command } from 'commander';
import { InputError } from '../../model/errors.js';
import { nearestName } from '../../model/nearest.js';
import { examples } from '../options.js';

export function addExplain(program: Command): void {
  program
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[rule]', 'the id in brackets in a finding')
    .addHelpText('after', examples('explain', 'explain description-changed'))
    .action(async (id?: string) => {
      process.stdout.write(await explain(id));
    });
}

async function explain(id: string | undefined): Promise<string> {
  const { RULES } = await import('../../checks/rules.js');
  if (id === undefined) {
    const width = Math.max(...[...RULES.keys()].map(({ length }) => length));
    return [...RULES.values()]
      .map(
        (rule) =>
          `${rule.id.padEnd(width)}  ${rule.category.padEnd(12)}  ${rule.severity.padEnd(8)}  ${rule.summary}\n`,
      )
      .join('');
  }
  const rule = RULES.get(id);
  if (rule === undefined) {
    const hint = `Did you mean "${nearestName(id, RULES.keys())}"? \`mcp-audit explain\` lists the rules.`;
    throw new InputError(`there is no rule "${id}"`, hint);
  }
  const { readRulePage } = await import('../../store/rule-pages.js');
  return `${readRulePage(id)}\nCategory: ${rule.category}. Default severity: ${rule.severity}.\n`;
}
