import { expect, test } from 'vitest';
import { FILES, tool } from '../checks/trifecta/catalogs.js';
import { catalogServer, createProject } from '../support/project.js';

async function locked() {
  const project = createProject({ 'files.json': { tools: FILES } });
  project.write('.mcp.json', { mcpServers: { files: catalogServer(project.path('files.json')) } });
  const { report } = await project.json(['lock', '--yes']);
  return { project, server: report.servers[0] };
}

test('the view names each tool, the waste and the encoding', async () => {
  const wasteful = tool('ship', 'Ship a parcel.', ['to']);
  wasteful.inputSchema.$defs = { Unused: { description: 'Never referred to. '.repeat(50) } };
  const project = createProject({ 'post.json': { tools: [wasteful, ...FILES], instructions: 'Be brief.' } });
  const { stdout, code } = await project.run(['tokens', '--catalog', 'post.json']);
  expect(stdout).toMatch(/█{20} +ship\n.* █{1,5} +\w+_file\n/);
  expect(stdout).toMatch(/save 2\d\d \(\d\d%\): Unused or repeated \$defs in 1 tool/);
  expect(stdout).toMatch(/instructions +3 /);
  expect(stdout).toContain('o200k_base');
  expect(code).toBe(0);
});

test.each(['tool', 'server', 'agent'])('the %s budget can be met exactly, and not exceeded by one', async (key) => {
  const { project, server } = await locked();
  const used = key === 'tool' ? Math.max(...server.tools.map(({ tokens }) => tokens.wire)) : server.tokens.wire;
  project.write('mcp-audit.yaml', `budgets: { ${key}: ${used} }\n`);
  expect((await project.run(['verify', '--offline'])).code).toBe(0);
  project.write('mcp-audit.yaml', `budgets: { ${key}: ${used - 1} }\n`);
  expect(await project.json(['verify', '--offline'])).toMatchObject({
    code: 1,
    rules: expect.arrayContaining([`${key}-budget-exceeded`]),
  });
});

test('hiding a tool meets a budget', async () => {
  const { project, server } = await locked();
  project.write('mcp-audit.yaml', `budgets: { server: ${server.tokens.wire - 1} }\n`);
  project.write('.claude/settings.json', { permissions: { deny: ['mcp__files__write_file'] } });
  expect((await project.run(['verify', '--offline'])).code).toBe(0);
});

test('growth is measured against the lock', async () => {
  const { project } = await locked();
  project.write('files.json', { tools: [...FILES, tool('stat_file', 'Give the size of a file.', ['path'])] });
  project.write('mcp-audit.yaml', 'budgets: { growth: 50 }\n');
  expect((await project.json(['verify'])).rules).not.toContain('growth-budget-exceeded');
  project.write('mcp-audit.yaml', 'budgets: { growth: 10 }\n');
  const { report } = await project.json(['verify']);
  expect(report.findings.find(({ rule }) => rule === 'growth-budget-exceeded').evidence).toContain('stat_file');
});
