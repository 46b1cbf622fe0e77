import { expect, test } from 'vitest';
import { ADD, projectOf, statuses, tool } from '../support/catalogs.js';
import { createProject } from '../support/project.js';

test.for([
  ['12 MiB', () => [tool('paint', 'Paints. '.repeat(1_600_000))]],
  ['25,000', () => Array.from({ length: 25_001 }, (_, at) => ({ name: `paint_${at}` }))],
])('a catalog past the limit of %s fails alone, live or saved', async ([limit, tools]) => {
  const project = projectOf({ big: { tools: tools() }, calc: { tools: [ADD] } });
  const { code, report } = await project.json(['lock', '--yes']);
  expect([code, statuses(report)]).toEqual([3, { big: 'failed', calc: 'checked' }]);
  expect(report.servers[0].error).toContain(`limit of ${limit}`);
  const saved = await project.run(['scan', '--catalog', 'big.json']);
  expect([saved.code, saved.stderr]).toEqual([2, expect.stringMatching(`big.json:1: .*limit of ${limit}`)]);
});

test.for([
  ['500,000 commas', 'servers.json', `{"mcpServers": {}, "notes": [${'1,'.repeat(500_000)}1]}`],
  ['1 MiB', 'servers.toml', `notes = "${'x'.repeat(1024 * 1024)}"`],
])('a config past the limit of %s is refused', async ([limit, name, text]) => {
  const { code, stderr } = await createProject({ [name]: text }).run(['list', '--config', name]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(`${name}.*limit of ${limit}`)]);
});
