// Needs `npm ci --prefix interop`, and Node 22 or later: this one, or the one that NODE22 names.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, guarded, installed, lockedProject, logText } from '../test/guard/support.js';
import { finished, ROOT } from '../test/support/project.js';

const INSPECTOR = join(ROOT, 'interop/node_modules/.bin/mcp-inspector');

const call = (tool, ...values) => ['tools/call', '--tool-name', tool, ...values.flatMap((one) => ['--tool-arg', one])];
const CASES = {
  everything: [
    installed('everything'),
    [
      ['tools/list'],
      ['prompts/list'],
      ['resources/list'],
      ['resources/templates/list'],
      call('get-sum', 'a=2', 'b=3'),
      ['prompts/get', '--prompt-name', 'simple-prompt'],
    ],
  ],
  filesystem: [installed('filesystem', 'docs'), [['tools/list'], call('read_text_file', 'path=a.txt')]],
  'a modern server': [
    fixture('sdk2.mjs', 'modern'),
    [['tools/list'], call('search', 'query=tea')].map((request) => [...request, '--protocol-era', 'modern']),
  ],
};

test.each(Object.keys(CASES))('the Inspector gets the same from %s through the guard', async (name) => {
  const [entry, requests] = CASES[name];
  const project = await lockedProject(entry, { 'docs/a.txt': 'A note.\n' });
  project.write('inspector.json', { mcpServers: { direct: entry, guarded: guarded(entry) } });
  const inspect = (server, request) => {
    const words = [INSPECTOR, '--cli', '--config', 'inspector.json', '--server', server, '--method', ...request];
    return finished(spawn(process.env.NODE22 ?? process.execPath, words, { cwd: project.dir, env: project.env }));
  };
  for (const request of requests) {
    const [direct, fronted] = await Promise.all([inspect('direct', request), inspect('guarded', request)]);
    expect([direct.code, fronted.code], direct.stderr + fronted.stderr).toEqual([0, 0]);
    expect(JSON.parse(direct.stdout).isError).not.toBe(true);
    expect(JSON.parse(fronted.stdout)).toEqual(JSON.parse(direct.stdout));
  }
  expect(logText(project)).toBe('');
});
