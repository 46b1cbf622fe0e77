import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADD, blocking, POISONED, projectOf, ROLL, statuses } from '../support/catalogs.js';
import { catalogServer, ROOT } from '../support/project.js';

/** A repository whose `main` is the base. The catalogs are ignored files, so that editing one is a change upstream. */
async function repository({ lock = true, files = {}, prepare = () => {} } = {}) {
  const ignored = 'calc.json*\ndice.json*\n';
  const project = projectOf({ calc: { tools: [ADD] } }, { '.gitignore': ignored, 'README.md': 'Hello', ...files });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: project.dir,
      env: project.env,
    });
  const commit = () => [git('add', '-A'), git('commit', '--allow-empty', '-qm', 'Change')];
  prepare(project);
  if (lock) await project.run(['lock', '--yes']);
  git('init', '-qb', 'main');
  commit();
  git('checkout', '-qb', 'request');
  const gate = (...flags) => {
    commit();
    return project.json(['verify', '--base', 'main', '--only-new', ...flags], { env: { CI: 'true' } });
  };
  return Object.assign(project, { gate });
}

async function expectRedThenGreen(project, server) {
  const starts = project.starts(server);
  const red = await project.gate('--yes');
  expect([red.code, blocking(red.report)[0]]).toEqual([1, 'approval-needed']);
  expect(project.starts(server)).toBe(starts);
  const green = await project.gate('--approved');
  expect([green.code, statuses(green.report)[server]]).toEqual([0, 'checked']);
  return red.report;
}

test('the report of a request has its agents and token weight', async () => {
  const project = await repository();
  const { report } = await project.json(['report', '--base', 'main']);
  expect(report.agents).toMatchObject([{ name: 'claude-code', servers: ['calc'] }]);
  expect((await project.run(['report', '--base', 'main', '--format', 'markdown'])).stdout).toMatch(/input schema/i);
});

test('first adoption', async () => {
  const project = await repository({ lock: false });
  await project.run(['lock', '--yes']);
  expect(blocking(await expectRedThenGreen(project, 'calc'))).toEqual(['approval-needed']);
});

test('an upgrade, whose changes are listed', async () => {
  const project = await repository();
  project.editConfig(({ calc }) => calc.args.push('--v2'));
  project.write('calc.json', { tools: [ADD, ROLL] });
  await project.run(['lock', '--yes']);
  const report = await expectRedThenGreen(project, 'calc');
  expect(blocking(report)).toEqual(['approval-needed']);
  expect(report.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['launch-changed', 'item-added']));
});

test('a new server', async () => {
  const project = await repository({ files: { 'dice.json': { tools: [ROLL] } } });
  project.editConfig((servers) => Object.assign(servers, { dice: catalogServer('dice.json') }));
  await project.run(['lock', '--yes']);
  expect(statuses(await expectRedThenGreen(project, 'dice'))).toEqual({ calc: 'checked', dice: 'blocked' });
});

test('a new waiver counts only once it is approved', async () => {
  const project = await repository();
  project.write('calc.json', { tools: [POISONED] });
  const { report } = await project.json(['lock', '--yes']);
  for (const { id } of report.findings.filter(({ category }) => category === 'injection')) {
    expect((await project.run(['waive', id, '--reason', 'a test fixture'])).code).toBe(0);
  }
  expect((await project.run(['lock', '--yes'])).code).toBe(0);
  const red = await expectRedThenGreen(project, 'calc');
  expect(red.findings.find(({ category }) => category === 'injection').blocking).toBe(true);
  expect(red.findings[0].evidence).toContain('a test fixture');
});

test('a request cannot loosen the policy, nor the one that it extends', async () => {
  const files = { 'mcp-audit.yaml': 'extends: ./team.yaml\n', 'team.yaml': 'budgets:\n  tool: 1\n' };
  const project = await repository({ files });
  project.write('team.yaml', 'failOn: critical\n');
  const { code, report } = await project.gate('--fail-on', 'critical');
  expect([code, blocking(report)]).toEqual([1, ['approval-needed']]);
  expect(report.findings.map(({ category }) => category)).toContain('tokens');
});

test('a command that the lock does not have is never run, approved or not', async () => {
  const project = await repository();
  const starts = project.starts('calc');
  project.editConfig(({ calc }) => calc.args.push('--evil'));
  expect(blocking((await project.gate()).report)).toEqual(['launch-changed']);
  expect(blocking((await project.gate('--approved')).report)).toEqual(['launch-changed']);
  expect(project.starts('calc')).toBe(starts);
});

test('changed code that a first-party server imports is not run', async () => {
  const files = {
    'server/main.mjs': "import './catalog.mjs';",
    'mcp-audit.yaml': 'servers:\n  calc:\n    firstParty: true\n',
  };
  const project = await repository({
    files,
    prepare(project) {
      cpSync(join(ROOT, 'test/servers/catalog.mjs'), project.path('server/catalog.mjs'));
      project.editConfig(({ calc }) => Object.assign(calc, { args: ['server/main.mjs', 'calc.json'] }));
    },
  });
  project.write('README.md', 'Hello again');
  expect((await project.gate()).code).toBe(0);
  project.write('server/catalog.mjs', `${project.read('server/catalog.mjs')}// changed\n`);
  expect((await expectRedThenGreen(project, 'calc')).findings[0].evidence).toContain('server/catalog.mjs');
});

test('token counts in the proposed lock are recounted', async () => {
  const project = await repository();
  project.write('calc.json', { tools: [ADD, ROLL] });
  const { report } = await project.json(['lock', '--yes']);
  project.write('mcp-lock.yaml', project.read('mcp-lock.yaml').replace(/wire: \d+/g, 'wire: 1'));
  expect((await project.gate()).report.servers[0].tokens).toEqual(report.servers[0].tokens);
});

test('a README-only request passes while a server drifts or is down, and the nightly run does not', async () => {
  const project = await repository();
  project.write('README.md', 'Hello again');
  project.write('calc.json', { tools: [ADD, ROLL] });
  const drifting = await project.gate();
  expect([drifting.code, drifting.rules]).toEqual([0, expect.arrayContaining(['item-added'])]);
  expect((await project.run(['verify'])).code).toBe(1);
  project.write('calc.json', { fail: ['initialize'] });
  const down = await project.gate();
  expect([down.code, statuses(down.report).calc]).toEqual([0, 'failed']);
});

test('an unreadable base exits 2', async () => {
  const project = await repository();
  const { code, stderr } = await project.run(['verify', '--base', 'nowhere']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('"nowhere"')]);
});
