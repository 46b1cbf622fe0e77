// How real upgrades read as diffs: node bench/diffs.mjs CATALOGS
// CATALOGS holds saved catalogs named server@version.json, and variants/server@version+cause.json.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import semver from 'semver';

if (process.argv.length !== 3) {
  console.error('Usage: node bench/diffs.mjs CATALOGS');
  process.exit(2);
}
const folder = resolve(process.argv[2]);
const cli = fileURLToPath(new URL('../dist/mcp-audit.js', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'mcp-audit-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function diff(from, to) {
  const run = (format) => {
    const args = [cli, 'diff', '--from', join(folder, `${from}.json`), '--to', join(folder, `${to}.json`)];
    const options = { cwd: scratch, env: { HOME: scratch }, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const result = spawnSync(process.execPath, [...args, '--format', format], options);
    if (result.status !== 0 && result.status !== 1) throw new Error(`${from} to ${to}: ${result.stderr}`);
    return result;
  };
  const { status, stdout } = run('text');
  const { findings } = JSON.parse(run('json').stdout);
  const drift = findings.filter(({ category }) => category === 'drift');
  return { status, text: stdout, lines: stdout.split('\n').length - 1, findings, drift };
}

const releases = readdirSync(folder)
  .flatMap((file) => /^(.+)@(.+)\.json$/.exec(file)?.slice(1, 3).join('@') ?? [])
  .map((stem) => stem.split('@'))
  .sort(([a, older], [b, newer]) => a.localeCompare(b) || semver.compare(older, newer));
const diffs = new Map();
console.log('| Upgrade | Changed fields | Findings | Lines | First finding |\n|---|--:|--:|--:|---|');
for (const [index, [server, version]] of releases.entries()) {
  const [next, newer] = releases[index + 1] ?? [];
  if (next !== server) continue;
  const result = diff(`${server}@${version}`, `${server}@${newer}`);
  diffs.set(`${server}@${version}`, result);
  const { drift, lines } = result;
  const fields = new Set(
    drift.flatMap(({ items }) => items.map((item) => `${item.kind} ${item.name} ${item.pointer}`)),
  );
  console.log(
    `| ${server} ${version} → ${newer} | ${fields.size} | ${drift.length} | ${lines} | ${drift[0]?.message ?? 'none'} |`,
  );
}

const playwright = diffs.get('playwright@0.0.41');
const parse = diffs.get('firecrawl@3.11.0').drift.find(({ items }) => items[0].name === 'firecrawl_parse');
const checks = {
  'playwright 0.0.41 → 0.0.83 starts with browser_run_code_unsafe':
    playwright.findings[0].items[0].name === 'browser_run_code_unsafe' &&
    /browser_\w+/.exec(playwright.text)[0] === 'browser_run_code_unsafe',
  'firecrawl 3.11.0 → 3.25.3 shows firecrawl_parse as a new tool with the private leg': /^new tool .*private/.test(
    parse?.message ?? '',
  ),
  'filesystem 2026.1.14 → 2026.8.31 fits in 40 lines': diffs.get('filesystem@2026.1.14').lines <= 40,
  'context7 1.0.26 → 4.1.1 shows its rename as one': diffs
    .get('context7@1.0.26')
    .drift.some(({ rule }) => rule === 'item-renamed'),
  'filesystem 2026.8.31 with zod 3 does not block':
    diff('filesystem@2026.8.31', 'variants/filesystem@2026.8.31+zod3').status === 0,
  'desktop-commander on macOS suggests a variant': diff(
    'desktop-commander@0.3.5',
    'variants/desktop-commander@0.3.5+darwin',
  ).text.includes('--variant macos'),
};
console.log();
for (const [claim, holds] of Object.entries(checks)) console.log(`${holds ? 'ok  ' : 'FAIL'} ${claim}`);
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1;
