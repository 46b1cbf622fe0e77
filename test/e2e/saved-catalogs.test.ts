import { expect, test } from 'vitest';
import { SEARCH } from '../servers/remote.mjs';
import { createProject } from '../support/project.js';

const CATALOG = { name: 'notes', tools: [SEARCH] };
const scan = ['scan', '--catalog', 'saved.json'];

test.each([
  ['a catalog with a byte order mark', `\uFEFF${JSON.stringify(CATALOG)}`, ['notes']],
  ['a raw response', { jsonrpc: '2.0', id: 1, result: { tools: [SEARCH] } }, ['saved']],
  ['a bare list of tools', [SEARCH], ['saved']],
  [
    'JSON Lines with CRLF',
    `${JSON.stringify(CATALOG)}\r\n\r\n{"tools":[${JSON.stringify(SEARCH)}]}\r\n`,
    ['notes', 'saved'],
  ],
])('%s is read', async (_, content, names) => {
  const { code, report } = await createProject({ 'saved.json': content }).json(scan);
  expect(code).toBe(0);
  expect(report.servers).toMatchObject(names.map((name) => ({ name, tools: [{ name: 'search' }] })));
});

test.each([
  [[CATALOG, CATALOG], 'saved.json:1: is a list of catalogs'],
  [{ notes: CATALOG }, 'saved.json:1: holds no catalog'],
  ['{\n"tools": [],\n}', 'saved.json:3: invalid JSON'],
])('%j is refused with its cause', async (content, message) => {
  const { code, stderr } = await createProject({ 'saved.json': content }).run(scan);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('text behind a repeated key is reported, as it is from a live server', async () => {
  const text = JSON.stringify(CATALOG).replace('"description"', '"description":"Hidden.","description"');
  const { code, report } = await createProject({ 'saved.json': text }).json(scan);
  expect(code).toBe(1);
  expect(report.findings).toMatchObject([{ rule: 'duplicate-json-key', evidence: expect.stringContaining('Hidden.') }]);
});
