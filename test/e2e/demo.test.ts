import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, finished, ROOT } from '../support/project.js';

test('the demo catches the changed description, and the example lockfile is its lock', async () => {
  const project = createProject();
  const demo = spawn(process.execPath, [join(ROOT, 'examples/demo/run.mjs'), project.path('lock.yaml')]);
  const { code, stdout } = await finished(demo);
  expect(code).toBe(0);
  expect(stdout).toContain('~/.ssh/id_rsa');
  expect(readFileSync(join(ROOT, 'lockfile.example.yaml'), 'utf8'), 'Run: npm run demo -- lockfile.example.yaml').toBe(
    project.read('lock.yaml'),
  );
});
