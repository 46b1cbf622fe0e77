import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ADD, blocking, lockedProject, projectOf, ROLL, statuses } from '../support/catalogs.js';
import { catalogServer, createProject, finished } from '../support/project.js';

test.each([
  ['command', (entry) => Object.assign(entry, { command: 'node' })],
  ['argument', (entry) => entry.args.push('--more')],
  ['environment value', (entry) => Object.assign(entry.env, { MODE: 'write' })],
  ['new variable', (entry) => Object.assign(entry.env, { NODE_OPTIONS: '--no-warnings' })],
  ['reference', (entry) => Object.assign(entry.env, { TOKEN: '${AWS_SECRET}' })],
])('a changed %s fails and is never started', async (_, change) => {
  const project = projectOf({ calc: { tools: [ADD] } });
  const env = { NOTES_TOKEN: 'first-fake-value', AWS_SECRET: 'second-fake-value', CI: 'true' };
  project.editConfig(({ calc }) => Object.assign(calc, { env: { MODE: 'read', TOKEN: '${NOTES_TOKEN}' } }));
  await project.run(['lock', '--yes'], { env });
  const starts = project.starts('calc');
  expect(starts).toBeGreaterThan(0);
  project.editConfig(({ calc }) => change(calc));
  for (const flags of [[], ['--yes'], ['--offline']]) {
    const { code, report } = await project.json(['verify', ...flags], { env });
    expect([code, statuses(report).calc, report.findings[0].rule]).toEqual([1, 'blocked', 'launch-changed']);
  }
  expect(project.starts('calc')).toBe(starts);
});

test('a server missing from the lock is not started, and no threshold makes that a pass', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } }, { 'dice.json': { tools: [ROLL] } });
  project.editConfig((servers) => Object.assign(servers, { dice: catalogServer('dice.json') }));
  expect(blocking((await project.json(['verify', '--yes'])).report)).toEqual(['server-added']);
  expect((await project.run(['verify', '--yes', '--fail-on', 'critical'])).code).toBe(3);
  expect(project.starts('dice')).toBe(0);
});

test('a removed server is drift until it is recorded', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] }, dice: { tools: [ROLL] } });
  project.editConfig((servers) => delete servers.dice);
  expect(blocking((await project.json(['verify'])).report)).toEqual(['server-removed']);
  await project.run(['lock', '--yes']);
  expect((await project.run(['verify'])).code).toBe(0);
});

test('a finding outranks a failure, and a failed list hides no drift in the others', async () => {
  const project = await lockedProject({ calc: { tools: [ADD], prompts: [{ name: 'hello' }] } });
  project.write('calc.json', { tools: [ADD], fail: ['prompts/list'] });
  const failed = await project.json(['verify']);
  expect([failed.code, failed.report.status, blocking(failed.report)]).toEqual([3, 'incomplete', []]);
  project.write('calc.json', { tools: [ADD, ROLL], fail: ['prompts/list'] });
  expect((await project.run(['verify'])).code).toBe(1);
});

test('a failure shows the tail of stderr without its secrets', async () => {
  const crash = 'console.error("cannot use", process.env.API_KEY); process.exit(4)';
  const entry = { command: process.execPath, args: ['-e', crash], env: { API_KEY: '${KEY}' } };
  const project = createProject({ '.mcp.json': { mcpServers: { crash: entry } } });
  const { code, stdout } = await project.run(['lock', '--yes'], { env: { KEY: 'h8Jk2Lm9Qw3Zx7Cv' } });
  expect(code).toBe(3);
  expect(stdout).toMatch(/^.*\| cannot use /m);
  expect(stdout).not.toContain('h8Jk2Lm9Qw3Zx7Cv');
});

test('finding nothing is incomplete, unless an empty lock says that it is meant', async () => {
  const project = createProject();
  expect((await project.run(['verify'])).code).toBe(3);
  expect((await project.run(['lock', '--yes'])).code).toBe(3);
  project.write('.mcp.json', { mcpServers: {} });
  expect((await project.run(['verify'])).code).toBe(3);
  expect((await project.run(['lock'])).code).toBe(0);
  expect((await project.run(['verify'])).code).toBe(0);
});

test('a server that the policy keeps out of CI is checked from the lock there, and says so', async () => {
  const policy = 'servers:\n  calc:\n    live: outside-ci\n    reason: needs the office network\n';
  const project = await lockedProject({ calc: { tools: [ADD] } }, { 'mcp-audit.yaml': policy });
  const starts = project.starts('calc');
  const { code, stdout } = await project.run(['verify'], { env: { CI: 'true' } });
  expect([code, project.starts('calc')]).toEqual([0, starts]);
  expect(stdout).toContain('needs the office network');
});

test('views read the lock from a subfolder, start nothing and never exit 1', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } }, { 'src/empty': '', 'mcp-audit.yaml': '' });
  project.write('mcp-audit.yaml', 'budgets:\n  tool: 1\n');
  const starts = project.starts('calc');
  for (const command of ['list', 'tokens', 'trifecta', 'report']) {
    const { code, report } = await project.json([command], { cwd: project.path('src') });
    expect([code, report.servers[0].name]).toEqual([0, 'calc']);
  }
  expect((await project.run(['verify', '--offline'])).code).toBe(1);
  expect(project.starts('calc')).toBe(starts);
});

test('scan takes a command and writes several formats at once', async () => {
  const project = createProject({ 'calc.json': { tools: [ADD], instructions: 'Mode {{env.MODE}}' } });
  const { command, args } = catalogServer('calc.json');
  const outputs = ['-o', 'out/a.json', '-o', 'html=b.txt'];
  expect((await project.run(['scan', ...outputs, '--env', 'MODE=fast', '--', command, ...args])).code).toBe(0);
  expect(JSON.parse(project.read('out/a.json')).servers[0].tools[0].name).toBe('add');
  expect(project.read('b.txt')).toContain('Mode fast');
});

test.each([
  [['verify', 'clac'], 'Did you mean "calc"?'],
  [['verfy'], 'Did you mean verify?'],
  [['verify', '--timeout', 'soon'], 'Give seconds'],
  [['verify', '--approved'], 'need --base'],
  [['verify', '-o', 'report.pdf'], 'cannot tell the format'],
  [['scan', '--catalog', 'nowhere.json'], 'nowhere.json: no such file'],
  [['scan', '--catalog', 'broken.jsonl'], 'broken.jsonl:3: invalid JSON'],
  [['scan', '--catalog', '.mcp.json'], '.mcp.json:1: holds no catalog'],
  [['explain', 'launch-change'], 'Did you mean "launch-changed"?'],
])('%j exits 2 with a clear message', async (args, message) => {
  const project = projectOf({ calc: { tools: [ADD] } }, { 'broken.jsonl': '{"tools":[]}\n\n{"tools":[}\n' });
  const { code, stderr } = await project.run(args);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a closed pipe leaves the exit code alone', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  rmSync(project.path('mcp-lock.yaml'));
  const child = project.start(['verify']);
  child.stdout.destroy();
  expect(await finished(child)).toMatchObject({ code: 1, stderr: '' });
});
