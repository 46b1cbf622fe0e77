// Servers on the official Python SDK, and two of the reference servers. Needs uv, git and a Python package index.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createProject, ROOT } from '../test/support/project.js';
import { userProject } from './support/user-project.js';

const NOTES = join(ROOT, 'interop/support/notes.py');
const PATIENT = ['--timeout', '600'];

/** Locks the project's one server, verifies it and locks it again. Returns what the report says of it. */
async function lockAndVerify(project) {
  const run = async (...words) => {
    const { code, report, rules } = await project.json([...words, ...PATIENT]);
    const { status, error } = report.servers[0];
    expect([code, status, error], rules.join()).toEqual([0, 'checked', null]);
    return report.servers[0];
  };
  await run('lock', '--yes');
  const locked = project.read('mcp-lock.yaml');
  const server = await run('verify');
  await run('lock', '--yes');
  expect(project.read('mcp-lock.yaml')).toBe(locked);
  return { ...server, tools: server.tools.map(({ name }) => name) };
}

describe.each([
  ['mcp>=1,<2', ['2025-11-25']],
  ['mcp>=2,<3', ['2025-11-25', '2026-07-28']],
])('a server on %s', (requirement, protocols) => {
  const venv = mkdtempSync(join(tmpdir(), 'mcp-audit-venv-'));
  const python = join(venv, 'bin/python');
  beforeAll(() => {
    execFileSync('uv', ['venv', '--quiet', venv]);
    execFileSync('uv', ['pip', 'install', '--quiet', '--python', python, requirement]);
  });
  afterAll(() => rmSync(venv, { recursive: true, force: true }));

  /** Starts the server where the transport needs that, and returns its config entry. */
  async function entryFor(transport, project) {
    if (transport === 'stdio') return { command: python, args: [NOTES, 'description.txt'] };
    const stdio = ['ignore', 'pipe', 'ignore'];
    const server = spawn(python, [NOTES, 'description.txt', transport], { cwd: project.dir, env: project.env, stdio });
    onTestFinished(() => server.kill('SIGKILL'));
    const [port] = await once(createInterface({ input: server.stdout }), 'line');
    return { type: transport, url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}` };
  }

  test.each(['stdio', 'http', 'sse'])('locks and verifies over %s, until a description changes', async (transport) => {
    const project = createProject({ 'description.txt': 'Search notes.' });
    project.write('.mcp.json', { mcpServers: { notes: await entryFor(transport, project) } });
    expect(await lockAndVerify(project)).toMatchObject({
      transport,
      tools: ['search'],
      protocols: protocols,
    });
    expect(project.read('mcp-lock.yaml')).toMatch(/Keeps notes\..*summarise.*notes:\/\/\{name\}/s);

    project.write('description.txt', 'Search notes by title.');
    const { code, rules } = await project.json(['verify', ...PATIENT]);
    expect([code, rules[0]]).toEqual([1, 'description-changed']);
  });
});

test.each([
  ['mcp-server-time', [], 'get_current_time'],
  ['mcp-server-git', ['--repository', '.'], 'git_status'],
])('%s locks and verifies through uvx', async (name, args, tool) => {
  const project = userProject({ real: { command: 'uvx', args: [name, ...args] } });
  execFileSync('git', ['init', '--quiet'], { cwd: project.dir });
  expect((await lockAndVerify(project)).tools).toContain(tool);
});
