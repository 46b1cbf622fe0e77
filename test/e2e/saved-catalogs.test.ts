import { describe, expect, test } from 'vitest';
import { SEARCH } from '../servers/remote.mjs';
import { catalogServer, createProject } from '../support/project.js';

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

describe('beside a server that was locked live', () => {
  async function lockedProject() {
    const project = createProject({
      '.mcp.json': { mcpServers: { notes: catalogServer('notes.json') } },
      'notes.json': { tools: [SEARCH] },
      'same.json': { tools: [SEARCH] },
      'changed.json': { tools: [{ ...SEARCH, description: 'Search all notes.' }] },
    });
    await project.run(['lock', '--yes']);
    return project;
  }

  test('a catalog with no identity is no drift, on either side', async () => {
    const project = await lockedProject();
    for (const args of [
      ['verify', '--catalog', 'notes.json'],
      ['diff', '--from', 'same.json'],
      ['diff', '--from', 'same.json', '--to', 'mcp-lock.yaml'],
    ]) {
      expect(await project.json(args)).toMatchObject({ code: 0, rules: [] });
    }
    project.write('notes.json', { serverInfo: { name: 'another' }, tools: [SEARCH] });
    expect((await project.json(['verify', '--catalog', 'notes.json'])).code).toBe(1);
  });

  test('--to takes the name of the server that was asked for, or of the only one', async () => {
    const project = await lockedProject();
    for (const more of [[], ['notes'], ['notes', '--from', 'mcp-lock.yaml']]) {
      const { rules, report } = await project.json(['diff', ...more, '--to', 'changed.json']);
      expect([report.servers[0].name, rules]).toEqual(['notes', ['description-changed']]);
    }
    expect((await project.run(['diff', 'note', '--to', 'changed.json'])).code).toBe(2);
  });

  test('tokens and trifecta show a catalog with no word of the lock', async () => {
    const project = await lockedProject();
    for (const command of ['tokens', 'trifecta']) {
      const { report } = await project.json([command, '--catalog', 'changed.json']);
      expect(report).toMatchObject({ status: 'pass', findings: [], next: [] });
    }
  });
});
