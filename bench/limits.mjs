// Tries each stated limit just under it and just past it: node bench/limits.mjs [FILTER]
// Every run has a heap of 1 GB and two minutes. A run that exceeds either, or ends with another code, is marked.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const MIB = 1024 * 1024;
const NODE = ['--max-old-space-size=1024', '--require', here('speed/peak-memory.cjs'), here('../dist/mcp-audit.js')];
const FORMATS = ['json', 'sarif', 'md', 'html'].flatMap((extension) => ['--output', `out.${extension}`]);
const filter = new RegExp(process.argv[2] ?? '');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function inProject(work) {
  const cwd = mkdtempSync(join(tmpdir(), 'mcp-audit-bench-'));
  mkdirSync(join(cwd, 'home'));
  const env = { PATH: process.env.PATH, HOME: join(cwd, 'home'), CI: 'true' };
  const write = (files) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
    }
  };
  const run = (args, expected, message = '') => {
    const started = performance.now();
    const stdio = ['ignore', 'pipe', 'pipe', 'pipe'];
    const options = { cwd, env, stdio, timeout: 120_000, killSignal: 'SIGKILL', maxBuffer: 1024 * MIB };
    const { status, signal, output } = spawnSync(process.execPath, [...NODE, ...args, ...FORMATS], options);
    const cell = `${((performance.now() - started) / 1000).toFixed(1)} s, ${(Number(output[3]) / 1024).toFixed(0)} MB`;
    const said = `${output[2]}${output[1].subarray(0, 4000)}`.replace(/\s+/g, ' ');
    if (status === expected && said.includes(message)) return cell;
    console.error(`${args[0]}: ${said.slice(0, 600)}`);
    process.exitCode = 1;
    return `${cell}, **${signal ?? `exit ${status}`}**`;
  };
  try {
    return work(write, run);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** `files(size, word)` makes a project of that size; another word changes every tool in it. */
function row(name, [under, past], files, [code, message]) {
  if (!filter.test(name)) return;
  const accepted = inProject((write, run) => {
    write(files(under, 'red'));
    const unchanged = [run(['lock', '--yes'], 0), run(['verify'], 0), run(['report'], 0)];
    write(files(under, 'blue'));
    return [...unchanged, run(['diff'], 1)];
  });
  const refused = inProject((write, run) => {
    write(files(past, 'red'));
    return run(['lock', '--yes'], code, message);
  });
  console.log(`| ${[name, ...accepted, refused].join(' | ')} |`);
}

const entry = { command: process.execPath, args: [here('../test/servers/catalog.mjs'), 'catalog.json'] };
const tool = (name, description, inputSchema = { type: 'object' }) => ({ name, description, inputSchema });
const serving = (tools, more = {}) => ({
  '.mcp.json': { mcpServers: { big: entry } },
  'catalog.json': { tools, ...more },
});
const tools = (count, word) => many(count, (at) => tool(`paint_${at}`, `Paints wall ${at} ${word}.`));
const nested = (levels, leaf) => (levels === 0 ? leaf : { not: nested(levels - 1, leaf) });
const small = (word, files) => ({ ...serving(tools(1, word)), ...files });
function logging(count, bytes, word) {
  const line = `JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params: { data: 'x'.repeat(${bytes}) } })`;
  return small(word, {
    'noise.cjs': `for (let at = 0; at < ${count}; at++) console.log(${line});`,
    '.mcp.json': { mcpServers: { big: { ...entry, args: ['--require', './noise.cjs', ...entry.args] } } },
  });
}
function prose(bytes, word) {
  const sentences = many(bytes / 32, (at) => `Wall ${String(at).padStart(8, '0')} is painted well. `.padEnd(32));
  return `Paints ${word}. ${sentences.join('').slice(0, bytes - 1024)}`;
}

console.log('| Limit | `lock` | `verify` | `report` | `diff` | Past it |\n|-|-|-|-|-|-|');
row('25,000 tools', [25_000, 25_001], (count, word) => serving(tools(count, word)), [3, 'limit of 25,000']);
row(
  '100,000 resources',
  [100_000, 100_001],
  (count, word) =>
    serving(tools(1, word), { resources: many(count, (at) => ({ uri: `wall://${at}`, name: `Wall ${at}` })) }),
  [3, 'limit of 100,000'],
);
row('10,000 pages', [10_000, 10_001], (count, word) => serving(tools(count, word), { pageSize: 1 }), [3, 'limit']);
row(
  'A description of 12 MiB',
  [12 * MIB, 12 * MIB + 2048],
  (bytes, word) => serving([tool('paint', prose(bytes, word))]),
  [3, '12 MiB'],
);
row('A message of 32 MiB', [32 * MIB - 1024, 32 * MIB], (bytes, word) => logging(1, bytes, word), [3, '32 MiB']);
row('A connection of 128 MiB', [127, 128], (count, word) => logging(count, MIB, word), [3, '128 MiB']);
// The message, its result, the list and the tool are four levels.
row(
  'A message of 128 levels',
  [124, 125],
  (levels, word) => serving([tool('paint', 'Paints.', nested(levels, word))]),
  [3, '128 levels'],
);
row(
  'A config of 32 MiB',
  [32 * MIB - 1024, 32 * MIB],
  (bytes, word) =>
    small(word, { '.mcp.json': { mcpServers: { big: entry }, notes: many(bytes / 128, () => 'x'.repeat(125)) } }),
  [2, '32 MiB'],
);
row(
  'A config of 500,000 values',
  [499_900, 500_001],
  (count, word) => {
    const notes = Object.fromEntries(many(count, (at) => [`note ${at}`, at]));
    return small(word, { '.mcp.json': { mcpServers: { big: entry }, notes } });
  },
  [2, '500,000'],
);
row(
  'A config of 1 MiB in TOML',
  [MIB - 1024, MIB + 1024],
  (bytes, word) => small(word, { '.codex/config.toml': `notes = [${'10,'.repeat(bytes / 3)}]\n[mcp_servers]` }),
  [2, '1 MiB'],
);
row(
  'A config of 100 levels',
  [99, 101],
  (levels, word) => small(word, { '.mcp.json': { mcpServers: { big: entry }, notes: nested(levels, 1) } }),
  [2, '100 levels'],
);
row(
  'An entry of 128 KiB',
  [127, 129],
  (size, word) =>
    small(word, { '.mcp.json': { mcpServers: { big: { ...entry, env: { NOTES: 'a=b '.repeat(size * 256) } } } } }),
  [2, '128 KiB'],
);
row(
  'A policy of 4 MiB',
  [4 * MIB - 1024, 4 * MIB + 1024],
  (bytes, word) => {
    const patterns = many(bytes / 32, (at) => `    - ${`server-${at}`.padEnd(25, '-')}\n`);
    return small(word, { 'mcp-audit.yaml': `allow:\n  servers:\n    - big\n${patterns.join('')}` });
  },
  [2, '4 MiB'],
);
row(
  'A chain of 16 policies',
  [16, 17],
  (count, word) => {
    const name = (at) => (at === 0 ? 'mcp-audit.yaml' : at === count ? 'default' : `${at}.yaml`);
    return small(word, Object.fromEntries(many(count, (at) => [name(at), `extends: ${name(at + 1)}\n`])));
  },
  [2, '16 files'],
);
