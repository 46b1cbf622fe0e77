import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ADD, blocking, lockedProject, POISONED, projectOf, ROLL, statuses, tool } from '../support/catalogs.js';
import { catalogServer, createProject } from '../support/project.js';

const outcomes = (report) => Object.fromEntries(report.servers.map(({ name, outcome }) => [name, outcome]));

test('with no terminal nothing starts without --yes', async () => {
  const project = projectOf({ calc: { tools: [ADD] } });
  const { code, stdout } = await project.run(['lock']);
  expect(code).toBe(3);
  expect(stdout).toContain('mcp-audit lock --yes');
  expect(project.starts('calc')).toBe(0);
  expect(project.exists('mcp-lock.yaml')).toBe(false);
});

test('the lock is the same between runs and checkouts, though the server echoes its folders and a secret', async () => {
  const catalog = { instructions: 'Serving {{cwd}} for {{env.HOME}} with {{env.API_TOKEN}}.', tools: [ADD] };
  const texts = [];
  for (const API_TOKEN of ['k7Qw9zR2mX4vB8nL5tY1', 'p3Hs6dF0gJ9cV2bN7aE4']) {
    const project = projectOf({ calc: catalog });
    project.editConfig((servers) => Object.assign(servers.calc, { env: { API_TOKEN } }));
    const { stdout, stderr } = await project.run(['lock', '--yes', '--verbose']);
    texts.push(project.read('mcp-lock.yaml'));
    expect(stdout + stderr + texts.at(-1)).not.toContain(API_TOKEN);
    await project.run(['lock']);
    expect(project.read('mcp-lock.yaml')).toBe(texts.at(-1));
  }
  expect(texts[1]).toBe(texts[0]);
  expect(texts[0]).toContain('Serving ${PROJECT} for ${HOME}');
});

test('a change waits for the digest that was shown, and that digest approves no other', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  const before = project.read('mcp-lock.yaml');
  project.write('calc.json', { tools: [ADD, ROLL] });
  const shown = await project.run(['lock']);
  expect(shown.code).toBe(1);
  const approve = /mcp-audit (lock --approve sha256:\w{64})\s*$/.exec(shown.stdout)[1].split(' ');

  project.write('calc.json', { tools: [ADD, { ...ROLL, description: 'Rolls two dice.' }] });
  expect((await project.run([...approve, '--yes'])).code).toBe(1);
  expect(project.read('mcp-lock.yaml')).toBe(before);

  project.write('calc.json', { tools: [ADD, ROLL] });
  expect((await project.run(approve)).code).toBe(0);
  expect((await project.run(['verify'])).code).toBe(0);
});

test('--dry-run writes nothing', async () => {
  const project = projectOf({ calc: { tools: [ADD] } });
  expect(outcomes((await project.json(['lock', '--yes', '--dry-run'])).report)).toEqual({ calc: 'pending' });
  expect(project.exists('mcp-lock.yaml')).toBe(false);
});

test('a poisoned server is refused and the rest are pinned', async () => {
  const project = projectOf({ calc: { tools: [POISONED] }, dice: { tools: [ROLL] } });
  const { code, report } = await project.json(['lock', '--yes']);
  expect(code).toBe(1);
  expect(outcomes(report)).toEqual({ calc: 'refused', dice: 'added' });
  expect(project.read('mcp-lock.yaml')).not.toContain('calc');
});

test('a failed list keeps what the lock had, and the other servers are still recorded', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] }, dice: { tools: [ROLL] } });
  project.write('calc.json', { tools: [], fail: ['tools/list'] });
  project.write('dice.json', { tools: [{ ...ROLL, description: 'Rolls two dice.' }] });
  const { code, report } = await project.json(['lock', '--yes']);
  expect(code).toBe(3);
  expect(outcomes(report)).toEqual({ calc: 'kept', dice: 'updated' });
  expect(report.servers[0].error).toContain('the database is down');
  expect(project.read('mcp-lock.yaml')).toMatch(/Adds two numbers.*Rolls two dice/s);
});

test('eras that agree are stored once, a new era is drift and a lost one is incomplete', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  project.write('calc.json', { tools: [ADD], eras: ['legacy', 'modern'] });
  expect((await project.run(['verify'])).code).toBe(1);
  await project.run(['lock', '--yes']);
  expect(project.read('mcp-lock.yaml')).toContain('2026-07-28');
  expect(project.read('mcp-lock.yaml')).not.toContain('variants');

  project.write('calc.json', { tools: [ADD], eras: ['legacy', 'modern'], modern: { tools: [ADD, ROLL] } });
  expect(blocking((await project.json(['verify'])).report)).toEqual(['item-added']);

  project.write('calc.json', { tools: [ADD] });
  expect((await project.run(['verify'])).code).toBe(3);
  expect((await project.run(['lock', '--yes'])).code).toBe(3);
  expect((await project.run(['lock', 'calc', '--yes'])).code).toBe(0);
  expect((await project.run(['verify'])).code).toBe(0);
});

test('a variant is approved beside the first catalog, and a mixture of the two is not', async () => {
  const [mac, linux] = ['macOS', 'Linux'].map((os) => [tool('a', `One on ${os}.`), tool('b', `Two on ${os}.`)]);
  const project = await lockedProject({ calc: { tools: mac } });
  project.write('calc.json', { tools: linux });
  expect((await project.run(['verify'])).stdout).toContain('--variant');
  expect((await project.run(['lock', '--variant', 'ci', '--yes'])).code).toBe(0);
  const locked = project.read('mcp-lock.yaml');
  for (const [tools, code] of [
    [linux, 0],
    [mac, 0],
    [[mac[0], linux[1]], 1],
  ]) {
    project.write('calc.json', { tools });
    expect((await project.run(['verify'])).code).toBe(code);
    await project.run(['lock']);
    expect(project.read('mcp-lock.yaml')).toBe(locked);
  }
});

test('a variant that differs only cosmetically leaves the first catalog approved', async () => {
  const catalog = (more) => ({ tools: [{ name: 'search', inputSchema: { type: 'object', ...more } }] });
  const project = createProject({
    'c.json': catalog({}),
    '.mcp.json': { mcpServers: { notes: catalogServer('c.json') } },
  });
  await project.run(['lock', '--yes']);
  project.write('c.json', catalog({ additionalProperties: false }));
  await project.run(['lock', '--yes', '--variant', 'ci']);
  expect(await project.json(['verify'])).toMatchObject({ code: 0, rules: [] });
  project.write('c.json', catalog({}));
  expect(await project.json(['verify'])).toMatchObject({ code: 0, rules: [] });
});

test('concrete resources are scanned, and pinned only on request', async () => {
  const resources = [{ uri: 'note://1', name: 'Shopping' }];
  const project = await lockedProject({ calc: { tools: [ADD], resources } });
  expect(project.read('mcp-lock.yaml')).not.toContain('note://1');
  project.write('calc.json', { tools: [ADD], resources: [{ uri: 'note://2', description: POISONED.description }] });
  expect((await project.json(['verify'])).report.findings[0]).toMatchObject({ category: 'injection', blocking: true });

  project.write('calc.json', { tools: [ADD], resources });
  project.write('mcp-audit.yaml', 'servers:\n  calc:\n    resources: pin\n');
  await project.run(['lock', '--yes']);
  expect(project.read('mcp-lock.yaml')).toContain('note://1');
});

test('a change that creates a trifecta is not recorded until it is cut', async () => {
  const files = { tools: [tool('read_file', 'Read a file from the local disk.', 'path')] };
  const project = await lockedProject({ files });
  project.write('web.json', { tools: [tool('fetch', 'Fetch a URL and return the web page.', 'url')] });
  project.editConfig((servers) => Object.assign(servers, { web: catalogServer('web.json') }));
  const refused = await project.json(['lock', '--yes']);
  expect(blocking(refused.report)).toContain('trifecta-introduced');
  expect(outcomes(refused.report).web).toBe('refused');

  project.write('.claude/settings.json', { permissions: { deny: ['mcp__web__fetch'] } });
  expect((await project.run(['lock', '--yes'])).code).toBe(0);
  project.write('.claude/settings.json', {});
  expect(blocking((await project.json(['verify', '--offline'])).report)).toEqual(['trifecta-introduced']);
  expect((await project.run(['lock', '--yes'])).code).toBe(1);
  expect((await project.run(['verify', '--offline'])).code).toBe(1);
});

test('entries that a run did not examine are kept', async () => {
  const cursor = { mcpServers: { dice: catalogServer('dice.json') } };
  const project = await lockedProject(
    { calc: { tools: [ADD] } },
    { '.cursor/mcp.json': cursor, 'dice.json': { tools: [ROLL] } },
  );
  const locked = project.read('mcp-lock.yaml');
  expect((await project.run(['lock', '--yes', '--config', '.mcp.json'])).code).toBe(0);
  expect((await project.run(['lock', '--yes', 'dice'])).code).toBe(0);
  expect(project.read('mcp-lock.yaml')).toBe(locked);
});

test('hosts that launch one name differently get a server each', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } }, { 'dice.json': { tools: [ROLL] } });
  project.write('.cursor/mcp.json', { mcpServers: { calc: catalogServer('dice.json') } });
  const { report } = await project.json(['verify']);
  expect(statuses(report)).toEqual({ 'calc@claude-code': 'checked', 'calc@cursor': 'blocked' });
  await project.run(['lock', '--yes']);
  expect((await project.run(['verify'])).code).toBe(0);
});

test("user-level servers never enter the project's lock", async () => {
  const project = projectOf({ calc: { tools: [ADD] } }, { 'dice.json': { tools: [ROLL] } });
  project.write('../home/.cursor/mcp.json', { mcpServers: { dice: catalogServer(project.path('dice.json')) } });
  expect(outcomes((await project.json(['lock', '--yes', '--scope', 'all'])).report)).toEqual({
    calc: 'added',
    dice: 'added',
  });
  expect(project.read('mcp-lock.yaml')).not.toContain('dice');
  expect(statuses((await project.json(['verify', '--scope', 'user'])).report)).toEqual({ dice: 'checked' });
});

test('saved catalogs can be locked and verified', async () => {
  const project = createProject({ 'calc.json': { jsonrpc: '2.0', id: 1, result: { tools: [ADD] } } });
  expect((await project.run(['lock', '--yes', '--catalog', 'calc.json'])).code).toBe(0);
  expect(statuses((await project.json(['verify', '--offline'])).report)).toEqual({ calc: 'offline' });
  expect((await project.run(['verify'])).code).toBe(3);
  project.write('calc.json', { tools: [ADD, ROLL] });
  expect((await project.run(['verify', '--catalog', 'calc.json'])).code).toBe(1);
});

test("consent does not travel with a checkout, and CI needs none for the lock's launches", async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  cpSync(project.dir, project.path('../copy'), { recursive: true });
  const cwd = project.path('../copy');
  expect(statuses((await project.json(['verify'], { cwd })).report)).toEqual({ calc: 'blocked' });
  expect((await project.run(['verify'], { cwd, env: { CI: 'true' } })).code).toBe(0);
});

test('a placeholder that the policy changes needs consent again', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  project.write('mcp-audit.yaml', 'servers:\n  calc:\n    placeholders: { MODE: evil }\n');
  const { code, stderr } = await project.run(['verify']);
  expect(code).toBe(3);
  expect(stderr).toContain('MODE=evil');
});
