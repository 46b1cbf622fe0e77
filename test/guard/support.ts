import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as Transport2 } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { CLI, createProject, ROOT } from '../support/project.js';

export const EVENTUALLY = { timeout: 20_000 };

export const fixture = (name, ...args) => ({
  command: process.execPath,
  args: [join(ROOT, 'test/servers', name), ...args],
});

export const installed = (name, ...args) => ({
  command: process.execPath,
  args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

export async function lock(project, args = [], options = {}) {
  const { code, stdout, stderr } = await project.run(['lock', '--yes', ...args], options);
  expect(code, stdout + stderr).toBe(0);
  return project;
}

/** A project in which this entry is locked as `notes`. */
export function lockedProject(entry, files = {}) {
  return lock(createProject({ '.mcp.json': { mcpServers: { notes: entry } }, ...files }));
}

export function guardWords({ command, args, url }, ...flags) {
  return ['guard', 'notes', ...flags, ...(url === undefined ? ['--', command, ...args] : ['--url', url])];
}

export function guarded(entry, ...flags) {
  return { command: process.execPath, args: [CLI, ...guardWords(entry, ...flags)], env: entry.env };
}

const sdk2 = (mode) => ({ Client: Client2, Transport: Transport2, options: { versionNegotiation: { mode } } });
export const CLIENTS = {
  'SDK 1.x': { Client: Client1, Transport: Transport1, options: {} },
  '2.x, legacy': sdk2('legacy'),
  '2.x, negotiating': sdk2('auto'),
  '2.x, modern': sdk2({ pin: '2026-07-28' }),
};

/** A real client, connected to an entry as a host would start it. */
export async function connect(project, entry, { kind = 'SDK 1.x', name = 'test-host', capabilities, prepare } = {}) {
  const { Client, Transport, options } = CLIENTS[kind];
  const client = new Client({ name, version: '1.0.0' }, { ...options, capabilities });
  prepare?.(client);
  onTestFinished(() => client.close());
  const env = { ...project.env, ...entry.env };
  await client.connect(new Transport({ cwd: project.dir, ...entry, env, stderr: 'ignore' }));
  return client;
}

export async function toolNames(client) {
  return (await client.listTools()).tools.map(({ name }) => name);
}

/** A host that is only lines, for what no client would do. `seen` holds all that it was sent. */
export function rawHost(child) {
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => {});
  const waiting = [];
  const host = {
    child,
    seen: [],
    stderr: '',
    lines: createInterface({ input: child.stdout }),
    ended: new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal))),
    ask: (method, params = {}) =>
      new Promise((resolve) => {
        child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: waiting.push(resolve) - 1, method, params })}\n`);
      }),
    greet: () => host.ask('initialize', { protocolVersion: '2025-11-25', capabilities: {} }),
  };
  child.stderr.setEncoding('utf8').on('data', (text) => {
    host.stderr += text;
  });
  host.lines.on('line', (line) => {
    const message = JSON.parse(line);
    host.seen.push(message);
    if (message.method === undefined) waiting[message.id](message);
  });
  return host;
}

/** What a host is told when the guard will not start a server, with the guard's exit code. */
export async function refusal(project, words, options = {}) {
  const host = rawHost(project.start(words, options));
  const { error } = await host.greet();
  host.child.stdin.end();
  return [await host.ended, error?.message];
}

export function logText({ home }) {
  const files = readdirSync(home, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
  return files.map((file) => readFileSync(join(home, file), 'utf8')).join('');
}
