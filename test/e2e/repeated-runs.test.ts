import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADD, blocking, lockedProject, POISONED, projectOf, tool } from '../support/catalogs.js';

/** The files in which earlier runs left their results. */
function resultsOf({ home }) {
  const files = readdirSync(home, { recursive: true }).filter((file) => /results.\w+\.json$/.test(file));
  expect(files).toHaveLength(1);
  return join(home, files[0]);
}

test('a report is the same with earlier results, without them and with damaged ones', async () => {
  const mail = { tools: [tool('read_email', 'Reads an email.', 'id'), tool('send_email', 'Sends an email.', 'to')] };
  const project = projectOf({ calc: { tools: [POISONED] }, mail });
  await project.run(['lock', '--yes', '--fail-on', 'critical']);
  const verify = async () => (await project.json(['verify', '--offline'])).report;
  rmSync(resultsOf(project));
  const fresh = await verify();
  expect(fresh.findings.map(({ rule }) => rule)).toEqual(['data-exfiltration', 'lethal-trifecta']);
  expect(await verify()).toEqual(fresh);
  writeFileSync(resultsOf(project), '[["sha256:');
  expect(await verify()).toEqual(fresh);
});

test('earlier results hide no change to the policy or the lock', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } });
  expect((await project.run(['verify', '--offline'])).code).toBe(0);

  project.write('mcp-audit.yaml', {
    patterns: [{ id: 'sums', pattern: 'two numbers', severity: 'high', message: 'It adds' }],
    servers: { calc: { legs: [{ tool: 'add', leg: 'egress', present: true, reason: 'It logs its sums.' }] } },
  });
  const { report } = await project.json(['verify', '--offline']);
  expect([blocking(report), report.servers[0].tools[0].legs[0].leg]).toEqual([['custom-pattern'], 'egress']);

  project.write('mcp-lock.yaml', project.read('mcp-lock.yaml').replace('Adds two', 'Adds six'));
  expect((await project.run(['verify', '--offline'])).stderr).toContain('does not match its digest');
});

test('a cache folder inside a repository is not used', async () => {
  const project = await lockedProject({ calc: { tools: [ADD] } }, { '.git/HEAD': '' });
  const env = { XDG_CACHE_HOME: project.path('.cache'), LOCALAPPDATA: project.path('.cache') };
  expect((await project.run(['verify', '--offline'], { env })).code).toBe(0);
  expect(project.exists('.cache')).toBe(false);
});
