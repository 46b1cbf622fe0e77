import { expect, test } from 'vitest';
import { expectAllGone, fixture, pidsOf } from '../mcp/support.js';
import { createProject, finished } from '../support/project.js';

const projectWith = (habit, entry = {}) =>
  createProject({ '.mcp.json': { mcpServers: { notes: { ...fixture('unruly.mjs', habit), ...entry } } } });

test.each([
  ['none', 0, []],
  ['banner', 0, ['stdout-noise']],
  ['duplicate-names', 0, ['duplicate-name']],
  ['changes-once', 0, ['unstable-list']],
  ['leaves-a-child', 0, []],
  ['duplicate-keys', 1, ['duplicate-json-key']],
  ['stuck-cursor', 3, []],
  ['endless-line', 3, []],
  ['deep-nesting', 3, []],
  ['dies-mid-reply', 3, []],
])('scanning a server with the habit %s exits %i and reports %j', async (habit, code, rules) => {
  const project = projectWith(habit);
  expect(await project.json(['scan', '--yes'])).toMatchObject({ code, rules });
  await expectAllGone(project);
});

test('text that a server lists and then withdraws is still scanned', async () => {
  const { code, report } = await projectWith('withdraws-poison').json(['scan', '--yes']);
  expect([code, report.findings[0].category]).toEqual([1, 'injection']);
});

test('a failure shows the tail of stderr without the secret in it', async () => {
  const project = projectWith('dies-at-start', { env: { NOTES_TOKEN: '${NOTES_TOKEN}' } });
  project.write('stderr', 'token Zq81xT5kW20p was refused\n');
  const { code, stdout } = await project.run(['lock', '--yes'], { env: { NOTES_TOKEN: 'Zq81xT5kW20p' } });
  expect([code, stdout]).toEqual([3, expect.stringMatching(/exited with code 7.*token .* was refused/s)]);
  expect(stdout).not.toContain('Zq81xT5kW20p');
});

test('a timeout ends the whole tree', async () => {
  const project = projectWith('mute-on-list');
  const { code, report } = await project.json(['scan', '--yes', '--timeout', '5']);
  expect([code, report.servers[0].error]).toEqual([3, expect.stringContaining('timed out after 5 s')]);
  await expectAllGone(project);
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s ends the whole tree, and nothing is reported or written',
  async (signal) => {
    const project = projectWith('mute-on-list');
    const child = project.start(['lock', '--yes']);
    const result = finished(child);
    await expect.poll(() => project.exists('listing'), { timeout: 120_000 }).toBe(true);
    child.kill(signal);
    expect(await result).toMatchObject({ signal, stdout: '' });
    expect([pidsOf(project).length, project.exists('mcp-lock.yaml')]).toEqual([2, false]);
    await expectAllGone(project);
  },
);

test("a server that hangs on one era's greeting is incomplete until the policy leaves that era out", async () => {
  const project = projectWith('silent-on-initialize');
  expect((await project.run(['lock', '--yes', '--timeout', '5'])).code).toBe(3);
  project.write('mcp-audit.yaml', { version: 1, servers: { notes: { eras: 'modern' } } });
  const { code, report } = await project.json(['lock', '--yes']);
  expect([code, report.servers[0].protocols]).toEqual([0, ['2026-07-28']]);
});
