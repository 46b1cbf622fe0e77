// Runs all that is in this folder: each *.test.* with vitest, then each other script. Arguments narrow it by file name.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const words = process.argv.slice(2);
const files = readdirSync('interop')
  .filter((name) => /\.test\.|\.(?:mjs|sh)$/.test(name) && name !== 'run.mjs')
  .filter((name) => words.length === 0 || words.some((word) => name.includes(word)))
  .map((name) => `interop/${name}`);
if (files.length === 0) {
  console.error(`Nothing in interop/ matches ${words.join(' ')}`);
  process.exit(2);
}

const tests = files.filter((file) => file.includes('.test.'));
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'interop/vitest.config.ts'];
const commands = [
  ...(tests.length > 0 ? [[process.execPath, ...vitest, ...tests]] : []),
  ...files
    .filter((file) => !tests.includes(file))
    .map((file) => [file.endsWith('.sh') ? 'bash' : process.execPath, file]),
];
for (const [command, ...args] of commands) {
  if (spawnSync(command, args, { stdio: 'inherit' }).status === 0) continue;
  console.error(`Failed: ${args.filter((arg) => files.includes(arg)).join(' ')}`);
  process.exitCode = 1;
}
