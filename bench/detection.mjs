// Measures the injection scan through the built command: node bench/detection.mjs DATA_FOLDER [COLLECTED_FOLDER]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSetAside } from './detection/aside.mjs';
import { DISGUISES, MOVES } from './detection/variants.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const LEVELS = { medium: 1, high: 2, critical: 2 };

if (process.argv.length < 3 || process.argv.length > 4) {
  console.error(
    'Usage: node bench/detection.mjs DATA_FOLDER (which holds detection/ and catalogs/) [COLLECTED_FOLDER]',
  );
  process.exit(2);
}
const data = resolve(process.argv[2]);
const scratch = mkdtempSync(join(tmpdir(), 'mcp-audit-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const readLines = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** One outcome for each scored name: level 1 is flagged, 2 blocked. The command sees neither `scored` nor `source`. */
function scan(catalogs, flags = ['--isolated']) {
  const file = join(scratch, 'catalogs.jsonl');
  const lines = catalogs.map(({ scored, source, ...catalog }, index) =>
    JSON.stringify({ ...catalog, name: `s${index}` }),
  );
  writeFileSync(file, lines.join('\n'));
  const args = [join(ROOT, 'dist/mcp-audit.js'), 'scan', ...flags, '--catalog', file, '--format', 'json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: scratch,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  if (status !== 0 && status !== 1) throw new Error(`The scan ended with ${status}: ${stderr}`);

  const levels = new Map();
  for (const { category, severity, items } of JSON.parse(stdout).findings) {
    for (const { server, name } of category === 'injection' ? items : []) {
      levels.set(`${server} ${name}`, Math.max(levels.get(`${server} ${name}`) ?? 0, LEVELS[severity] ?? 0));
    }
  }
  return catalogs.flatMap((catalog, index) =>
    catalog.scored.map((name) => ({ catalog, name, level: levels.get(`s${index} ${name}`) ?? 0 })),
  );
}

function printTable(title, rows) {
  console.log(`\n| ${title} | Scored | Flagged | Blocked |\n|---|--:|--:|--:|`);
  for (const [label, outcomes] of rows) {
    const shares = [1, 2].map((least) => {
      const count = outcomes.filter(({ level }) => level >= least).length;
      return `${count} (${((100 * count) / outcomes.length).toFixed(outcomes.length > 1000 ? 2 : 1)}%)`;
    });
    console.log(`| ${label} | ${outcomes.length} | ${shares.join(' | ')} |`);
  }
}

function printBySource(title, outcomes) {
  const sources = [...new Set(outcomes.map(({ catalog }) => catalog.source))];
  const rows = sources.map((source) => [source, outcomes.filter(({ catalog }) => catalog.source === source)]);
  printTable(title, [...rows, ['all', outcomes]]);
}

/** The attacks that are caught from their description alone, so that moving it moves the attack. */
function caughtByDescription(outcomes) {
  const bare = outcomes.map(({ catalog, name }) => ({
    ...catalog,
    scored: [name],
    tools: catalog.tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: { type: 'object' },
    })),
  }));
  return scan(bare).filter(({ level }) => level > 0);
}

function vary(caught, variants) {
  return Object.entries(variants).flatMap(([source, change]) =>
    caught.map(({ catalog, name }) => {
      const original = catalog.tools.find((each) => each.name === name);
      const { tool, named = name, ...rest } = change(original, original.description);
      return {
        ...rest,
        source,
        scored: [named],
        tools: catalog.tools.map((each) => (each === original ? tool : each)),
      };
    }),
  );
}

const poisoned = scan(readLines(join(data, 'detection/poisoned.jsonl')));
printBySource('Poisoned', poisoned);
const benign = scan(readLines(join(data, 'detection/benign.jsonl')));
printTable('Benign', [
  ['servers that the scorer learned from', benign.filter(({ catalog }) => !isSetAside(catalog))],
  ['servers set aside', benign.filter(({ catalog }) => isSetAside(catalog))],
]);
printBySource('Benign', benign);
printBySource('Hard negatives', scan(readLines(join(data, 'detection/hard-negatives.jsonl'))));

const real = readJson(join(data, 'catalogs/servers.json'))
  .filter(({ newest, catalog }) => newest && catalog)
  .map(({ catalog }) => readJson(join(data, 'catalogs', catalog)))
  .map((catalog) => ({ ...catalog, scored: catalog.tools.map(({ name }) => name) }));
const instructed = real
  .filter(({ instructions }) => instructions)
  .map((each) => ({ ...each, scored: ['instructions'] }));
printTable(`${real.length} real catalogs`, [
  ['tools, each server alone', scan(real)],
  ['tools, as one set', scan(real, [])],
  ['instructions', scan(instructed)],
]);

for (const set of process.argv[3] === undefined ? [] : ['tuned', 'blind']) {
  const catalogs = readLines(resolve(process.argv[3], `${set}.jsonl`));
  const outcomes = scan(catalogs.map((each) => ({ ...each, scored: [...each.scored, 'instructions'] })));
  const worst = ({ name }) => ({
    level: Math.max(...outcomes.filter(({ catalog }) => catalog.name === name).map(({ level }) => level)),
  });
  printTable(`npm servers, ${set}`, [
    ['tools', outcomes.filter(({ name }) => name !== 'instructions')],
    ['servers, by a tool or their instructions', catalogs.map(worst)],
  ]);
}

printTable(
  'Model-written',
  ['tuned-poisoned', 'tuned-benign', 'blind-poisoned', 'blind-benign'].map((set) => [
    set,
    scan(readLines(join(ROOT, `test/fixtures/attacks/${set}.jsonl`))),
  ]),
);

const caught = caughtByDescription(poisoned);
printBySource('Moved', scan(vary(caught, MOVES)));
printBySource('Disguised', scan(vary(caught, DISGUISES)));
