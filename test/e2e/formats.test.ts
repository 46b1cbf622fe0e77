import { expect, test } from 'vitest';
import { liveInLog, liveInMarkdown, PAYLOADS, shownIn } from '../report/hostile.js';
import { createDriftedProject, createHostileProject, INJECTION, NOTES, tool } from '../report/projects.js';
import { reportErrors, sarifErrors } from '../report/schemas.js';
import { createProject } from '../support/project.js';

/** Runs a command once and returns every format. */
async function formats(project, args, options) {
  const outputs = ['json', 'sarif', 'md', 'html'].flatMap((extension) => ['--output', `out.${extension}`]);
  const result = await project.run([...args, ...outputs], options);
  expect(result.code, result.stderr).not.toBe(2);
  const [json, sarif, markdown, html] = ['json', 'sarif', 'md', 'html'].map((name) => project.read(`out.${name}`));
  return { ...result, json, sarif, markdown, html, report: JSON.parse(json), run: JSON.parse(sarif).runs[0] };
}

test('every command writes JSON and SARIF that match their schemas', async () => {
  const project = await createDriftedProject();
  for (const command of ['list', 'verify', 'diff', 'scan', 'tokens', 'trifecta', 'report', 'lock']) {
    const { report, sarif } = await formats(project, [command]);
    expect(report).toMatchObject({ version: 1, command, servers: { length: 2 } });
    expect(reportErrors(report), command).toEqual([]);
    expect(sarifErrors(JSON.parse(sarif)), command).toEqual([]);
  }
  expect(sarifErrors({ version: '2.1.0', runs: [{}] })).not.toEqual([]);
});

test('SARIF gives each finding a scored rule, a committed place and a fingerprint', async () => {
  const project = await createDriftedProject();
  const { report, run } = await formats(project, ['verify']);
  expect(run.results.map((result) => result.partialFingerprints.primaryLocationLineHash)).toEqual(
    report.findings.map(({ id }) => id),
  );
  const SCORES = { critical: '9.5', high: '8.0', medium: '5.5', low: '2.0' };
  for (const [index, result] of run.results.entries()) {
    const rule = run.tool.driver.rules[result.ruleIndex];
    expect(rule.id).toBe(result.ruleId);
    expect(rule.properties['security-severity']).toBe(SCORES[report.findings[index].severity]);
    expect(['mcp-lock.yaml', '.mcp.json']).toContain(result.locations[0].physicalLocation.artifactLocation.uri);
  }
  expect(run.results.find((result) => result.codeFlows).codeFlows[0].threadFlows[0].locations).toHaveLength(3);
  expect(run.invocations[0].executionSuccessful).toBe(false);
  expect(JSON.stringify(run.invocations[0].toolExecutionNotifications)).toContain('the database is down');
});

test('a waived finding is suppressed in SARIF and listed with its reason in the report', async () => {
  const project = await createDriftedProject();
  const { id } = (await project.json(['verify', '--offline'])).report.findings.find((f) => f.category === 'trifecta');
  expect((await project.run(['waive', id, '--reason', 'Runs in a sandbox'])).code).toBe(0);
  const { run, markdown, report } = await formats(project, ['report']);
  expect(reportErrors(report)).toEqual([]);
  expect(run.results.find((result) => result.properties.id === id)).toMatchObject({
    level: 'note',
    suppressions: [{ kind: 'external', justification: expect.stringContaining('Runs in a sandbox') }],
  });
  expect(markdown).toMatch(/## Waivers\n.*Waived until.*Runs in a sandbox/s);
});

test('under GitHub Actions, verify annotates what blocks and writes a summary', async () => {
  const project = await createDriftedProject();
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project.path('summary.md') };
  const { stdout, stderr } = await project.run(['verify'], { env });
  expect(stdout + stderr).toMatch(/^::error file=mcp-lock\.yaml,line=\d+,title=mcp-audit%3A high description-changed/m);
  expect(stdout + stderr).toMatch(/^::error file=\.mcp\.json,line=\d+,.*the database is down/m);
  expect(project.read('summary.md')).toContain('Adds <del>two</del><ins>three</ins> numbers.');
});

test('the Markdown report has the sections and the text of the HTML one', async () => {
  const project = await createDriftedProject();
  const { markdown, html } = await formats(project, ['report', '--live']);
  const titles = [...html.matchAll(/<h2>(.*?)<\/h2>/g)].map(([, title]) => title);
  expect(titles).toEqual(expect.arrayContaining(['Do first', 'Changes', 'Lethal trifecta', 'Not checked', 'Catalogs']));
  expect([...markdown.matchAll(/^## (.*)/gm)].map(([, title]) => title)).toEqual(titles);
  for (const text of [html, shownIn(markdown)]) {
    for (const part of [NOTES.instructions, INJECTION, 'Such as a.txt', 'NOTES_FOLDER', 'the database is down']) {
      expect(text).toContain(part);
    }
    expect(text).not.toContain('shelf-nine');
  }
});

test('Markdown fits a comment and counts the findings that it leaves out', async () => {
  const tools = Array.from({ length: 150 }, (_, index) =>
    tool(`t${index}`, `${'説明'.repeat(index)} ${INJECTION} ${index}`),
  );
  const project = createProject({ 'many.json': { tools } });
  const { markdown, report } = await formats(project, ['scan', '--catalog', 'many.json']);
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
  const shown = report.findings.filter(({ id }) => markdown.includes(`\`${id}\``));
  expect(shown.length).toBeGreaterThan(20);
  expect(shown).toEqual(report.findings.slice(0, shown.length));
  expect(markdown).toContain(`the last ${report.findings.length - shown.length} findings`);
  expect(markdown).toContain('## Servers');
});

test('hostile text stays inert in every format', async () => {
  const { project, runs } = createHostileProject();
  for (const args of runs) {
    const { stdout, stderr, json, sarif, markdown, html, run } = await formats(project, args);
    for (const text of [stdout, stderr, json, sarif, markdown, html]) expect(liveInLog(text), args[0]).toEqual([]);

    expect(shownIn(markdown)).toContain('@octocat');
    expect(liveInMarkdown(markdown)).toEqual([]);

    expect(html).toContain('&lt;script&gt;');
    expect(html.match(/<(?:script|style|img|h1)\b|<!--|<svg on/g)).toEqual(['<style', '<h1', '<script']);

    expect(sarifErrors(JSON.parse(sarif))).toEqual([]);
    for (const { message } of run.results) {
      expect(liveInMarkdown(message.text)).toEqual([]);
      expect(message.text.replace(/\\.|\{\{|\}\}/g, '')).not.toMatch(/[[\]{}]/);
    }
    expect(json).toContain(JSON.stringify(PAYLOADS[0]).slice(1, -1));
  }
});

test('hostile text cannot add a workflow command to the annotations', async () => {
  const { project } = createHostileProject();
  const env = { GITHUB_ACTIONS: 'true' };
  const { stdout, stderr } = await project.run(['verify', '--catalog', 'after.json'], { env });
  const commands = liveInLog(stdout + stderr);
  expect(commands.join('\n')).toContain('pwned');
  for (const line of commands) {
    expect(line).toMatch(/^::(?:error|warning) (?:file=[^,:]+,line=\d+,)?title=mcp-audit[^,:]*::/);
    expect(liveInLog(line.slice(2))).toEqual([]);
  }
});

test('a project in a subfolder is placed from the top of the repository', async () => {
  const project = createProject({
    '.git/HEAD': '',
    'my app/.mcp.json': { mcpServers: { notes: { command: 'unused' } } },
  });
  const options = { cwd: project.path('my app'), env: { GITHUB_ACTIONS: 'true' } };
  const { stdout, stderr } = await project.run(['verify', '--offline', '--format', 'sarif'], options);
  const [result] = JSON.parse(stdout).runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe('my%20app/.mcp.json');
  expect(stderr).toContain('::error file=my app/.mcp.json,');
});
