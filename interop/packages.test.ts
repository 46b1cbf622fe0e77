import { expect, test } from 'vitest';
import { userProject } from './support/user-project.js';

test.each([
  ['npx', ['-y', '@modelcontextprotocol/server-memory'], 'package-lock.json'],
  ['uvx', ['mcp-server-time', '--local-timezone', 'UTC'], 'requirements.txt'],
])('%s %j locks, pins and verifies, also in the sandbox', async (command, args, list) => {
  const project = userProject({ real: { command, args } });
  const run = async (...words) => {
    const { code, report, rules } = await project.json([...words, '--timeout', '600']);
    expect([code, report.servers[0].error, report.servers[0].status]).toEqual([0, null, 'checked']);
    return { server: report.servers[0], rules };
  };
  const locked = await run('lock', '--yes');
  expect(locked.rules).toContain('unpinned-package');
  expect(project.read(`.mcp-audit/real/${list}`)).not.toContain('://');

  expect((await project.run(['pin'])).code).toBe(0);
  expect(project.read('.mcp.json')).toContain(`@${locked.server.version}"`);
  const pinned = project.read('mcp-lock.yaml');
  expect((await run('verify')).rules).not.toContain('unpinned-package');
  await run('verify', '--sandbox');
  await run('lock', '--yes');
  expect(project.read('mcp-lock.yaml')).toBe(pinned);
});
