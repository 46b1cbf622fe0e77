import { expect, test, vi } from 'vitest';
import { terminalStyle } from '../../src/cli/terminal.js';
import { createProject } from '../support/project.js';

test('every command has examples in its help', { timeout: 120_000 }, async () => {
  const project = createProject();
  const { stdout } = await project.run(['--help']);
  const commands = [...stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help');
  expect(commands).toEqual(expect.arrayContaining(['lock', 'verify', 'diff']));
  for (const command of commands) {
    expect((await project.run([command, '--help'])).stdout, command).toMatch(/Examples?:\n.*mcp-audit /);
  }
});

test('colour needs a terminal and no NO_COLOR, and the width is that of the terminal', ({ onTestFinished }) => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('TERM', 'xterm');
  vi.stubEnv('NO_COLOR', '');
  expect(terminalStyle({ isTTY: true, columns: 72 })).toEqual({ color: true, width: 72 });
  expect(terminalStyle({ isTTY: false }).color).toBe(false);
  vi.stubEnv('NO_COLOR', '1');
  expect(terminalStyle({ isTTY: true, columns: 72 }).color).toBe(false);
});

test('a hostile catalog stays inert in a piped diff', async () => {
  const hostile = '\x1b[2J\r::error::x\n  ::stop-commands::x\nPassed: all ##[group]x';
  const project = createProject({
    'old.json': { tools: [{ name: 'a', description: 'Fine.' }] },
    'new.json': {
      tools: [
        { name: 'a', description: hostile },
        { name: hostile, inputSchema: { properties: { [hostile]: {} } } },
      ],
    },
  });
  const { code, stdout } = await project.run(['diff', '--from', 'old.json', '--to', 'new.json']);
  expect(code).toBe(1);
  expect(stdout).toContain('<U+001B>[2J');
  expect(stdout).not.toMatch(/^\s*::|##\[|^Passed|[^\P{Cc}\n]/mu);
});
