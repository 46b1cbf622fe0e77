// Compares `list --format json` with what each host would load, over a folder of real configs. Nothing is started.
// Usage: node bench/configs.mjs DATA. DATA/configs holds NOTES.tsv and, for each row, <nn>/<file> and <nn>/expected.json.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/mcp-audit.js', import.meta.url));
if (process.argv.length !== 3) {
  console.error('Usage: node bench/configs.mjs DATA');
  process.exit(2);
}

const data = join(process.argv[2], 'configs');
const [header, ...lines] = readFileSync(join(data, 'NOTES.tsv'), 'utf8')
  .split(/\r?\n/)
  .filter((line) => line !== '')
  .map((line) => line.split('\t'));
const rows = lines.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index] ?? ''])));

function listed({ nn, file, host }, namesHost) {
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-audit-configs-'));
  try {
    const [cwd, home] = [join(scratch, 'project'), join(scratch, 'home')];
    cpSync(join(data, nn, file), join(cwd, file));
    mkdirSync(home);
    const args = [CLI, 'list', '--format', 'json', '--config', file, ...(namesHost ? ['--host', host] : [])];
    const { stdout, stderr } = spawnSync(process.execPath, args, {
      cwd,
      env: { HOME: home, USERPROFILE: home },
      encoding: 'utf8',
    });
    if (stdout === '') return `no report: ${stderr.trim()}`;
    const loaded = JSON.parse(stdout).servers.filter(({ status }) => status !== 'ignored');
    return summary(loaded.map(({ name, transport, status }) => ({ name, transport, disabled: status === 'disabled' })));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function summary(servers) {
  return JSON.stringify(servers.map(({ name, transport, disabled }) => [name, transport, disabled]));
}

for (const namesHost of [true, false]) {
  const results = rows.map((row) => {
    const expected = summary(JSON.parse(readFileSync(join(data, row.nn, 'expected.json'), 'utf8')));
    const actual = listed(row, namesHost);
    const isVerified = !row.note.includes('UNVERIFIED');
    if (actual !== expected) console.log(`${row.nn} ${row.host}\n  expected ${expected}\n  listed   ${actual}`);
    if (actual !== expected && (isVerified || actual.startsWith('no report'))) process.exitCode = 1;
    return { isVerified, agrees: actual === expected };
  });
  const score = (isVerified) => {
    const group = results.filter((result) => result.isVerified === isVerified);
    return `${group.filter(({ agrees }) => agrees).length} of ${group.length}`;
  };
  console.log(
    `${namesHost ? 'With --host' : 'Host inferred'}: ${score(true)} verified and ${score(false)} unverified configs agree`,
  );
}
