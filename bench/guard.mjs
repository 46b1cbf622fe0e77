// What the guard costs: node bench/guard.mjs [latency|start|memory] [CALLS]
// `start` installs one package from your npm registry.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLI = here('../dist/mcp-audit.js');
const EVERYTHING = [process.execPath, here('../node_modules/@modelcontextprotocol/server-everything/dist/index.js')];
const PACKAGE = '@modelcontextprotocol/server-memory@2026.8.31';
const CALLS = Number(process.argv[3] ?? 100_000);
const ECHO = { name: 'echo', arguments: { message: 'hello' } };
const REACHES_REGISTRY = /^(npm_config_registry|https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS)$/i;

const scratch = mkdtempSync(join(tmpdir(), 'mcp-audit-bench-'));
const env = {
  PATH: process.env.PATH,
  HOME: join(scratch, 'home'),
  npm_config_userconfig: join(homedir(), '.npmrc'),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => REACHES_REGISTRY.test(name))),
};

const guarded = (words) => [process.execPath, CLI, 'guard', 'server', '--', ...words];
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

function lockedProject([command, ...args]) {
  const cwd = mkdtempSync(join(scratch, 'project-'));
  writeFileSync(join(cwd, '.mcp.json'), JSON.stringify({ mcpServers: { server: { command, args } } }));
  execFileSync(process.execPath, [CLI, 'lock', '--yes', '--timeout', '300'], { cwd, env, stdio: 'pipe' });
  return cwd;
}

/** A bare host, so that no client library's time hides the difference. Resolves once it has the tools. */
async function connect([command, ...args], cwd, channels = []) {
  const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore', ...channels] });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let waiting;
  let id = 0;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { method, result, error } = JSON.parse(line);
    if (error !== undefined || result?.isError) throw new Error(line);
    if (method === undefined) waiting(result);
  });
  const ask = (method, params) =>
    new Promise((resolve) => {
      waiting = resolve;
      send({ id: ++id, method, params });
    });
  await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'b', version: '1' } });
  send({ method: 'notifications/initialized' });
  if ((await ask('tools/list')).tools.length === 0) throw new Error('The server listed no tools.');
  return { child, ask, close: () => once(child.stdin.end() && child, 'close') };
}

/** Runs the jobs in turn, each first equally often, and returns the milliseconds of each run by job. */
async function paired(rounds, jobs) {
  const times = jobs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < jobs.length; turn++) {
      const at = (round + turn) % jobs.length;
      const started = performance.now();
      const host = await jobs[at]();
      times[at].push(performance.now() - started);
      await host.close?.();
    }
  }
  return times;
}

async function latency() {
  const cwd = lockedProject(EVERYTHING);
  const hosts = [await connect(EVERYTHING, cwd), await connect(guarded(EVERYTHING), cwd)];
  const calls = hosts.map((host) => () => host.ask('tools/call', ECHO));
  const [direct, fronted] = await paired(5000, calls);
  await Promise.all(hosts.map((host) => host.close()));
  for (const [name, share] of Object.entries({ median: 0.5, '95th percentile': 0.95 })) {
    const [without, within] = [direct, fronted].map((times) => quantile(times, share));
    const figures = `${without.toFixed(2)} ms direct, ${within.toFixed(2)} ms guarded`;
    console.log(`A small call, ${name}: ${figures}, ${(within - without).toFixed(2)} ms added`);
  }
}

async function start() {
  const npx = ['npx', '-y', PACKAGE];
  const cwd = lockedProject(npx);
  const launches = { guard: guarded(npx), npx, 'npx --offline': ['npx', '--offline', '-y', PACKAGE] };
  const starts = Object.values(launches).map((words) => () => connect(words, cwd));
  // The first round fills npx's cache.
  await paired(1, starts);
  const times = await paired(15, starts);
  const figures = Object.keys(launches).map((name, at) => `${name} ${quantile(times[at], 0.5).toFixed(0)} ms`);
  console.log(`Start to first list, median: ${figures.join(', ')}`);
}

async function memory() {
  const words = guarded(EVERYTHING).toSpliced(1, 0, '--expose-gc', '--require', here('guard/report-memory.cjs'));
  const host = await connect(words, lockedProject(EVERYTHING), ['ipc']);
  const sizes = [];
  for (let call = 1; call <= CALLS; call++) {
    await host.ask('tools/call', ECHO);
    if (call % (CALLS / 10) !== 0) continue;
    host.child.send('report');
    const [size] = await once(host.child, 'message');
    sizes.push(size);
  }
  await host.close();
  for (const kind of ['live', 'resident']) {
    const figures = sizes.map((size) => (size[kind] / 2 ** 20).toFixed(1)).join(' ');
    console.log(`The guard's ${kind} MB after each ${CALLS / 10} calls: ${figures}`);
  }
}

try {
  mkdirSync(env.HOME);
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
  for (const measure of [latency, start, memory]) {
    if (measure.name.includes(process.argv[2] ?? '')) await measure();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
