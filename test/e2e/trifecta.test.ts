import { describe, expect, test } from 'vitest';
import { FILES, FORGE, MAIL, tool, WEB } from '../checks/trifecta/catalogs.js';
import { catalogServer, createProject } from '../support/project.js';

const MEMORY = [
  tool('read_graph', 'Read the knowledge graph.'),
  tool('create_entities', 'Create entities in the knowledge graph.', ['entities']),
];

function declare(project, servers, config = '.mcp.json') {
  for (const [name, tools] of Object.entries(servers)) project.write(`${name}.json`, { tools });
  const entries = Object.keys(servers).map((name) => [name, catalogServer(project.path(`${name}.json`))]);
  project.write(config, { mcpServers: Object.fromEntries(entries) });
}

async function locked(servers, config = undefined) {
  const project = createProject();
  declare(project, servers, config);
  expect((await project.run(['lock', '--yes'])).code).toBe(0);
  return project;
}

async function assess(servers, files = {}) {
  const lines = Object.entries(servers).map(([name, tools]) => JSON.stringify({ name, tools }));
  const project = createProject({ 'catalogs.jsonl': lines.join('\n'), ...files });
  const result = await project.json(['scan', '--catalog', 'catalogs.jsonl']);
  return { ...result, project, trifecta: result.report.agents[0].trifecta };
}

const names = (tools) => tools.map(({ name }) => name);
const findingOf = ({ report }, rule) => report.findings.find((finding) => finding.rule === rule);

describe('verdicts', () => {
  test('files with memory is no trifecta', async () => {
    const { trifecta, rules } = await assess({ files: FILES, memory: MEMORY });
    expect(trifecta).toMatchObject({ complete: false, cuts: [] });
    expect(rules).not.toContain('lethal-trifecta');
  });

  test('files with the web is one that neither is alone', async () => {
    const result = await assess({ files: FILES, web: WEB });
    expect(result.trifecta).toMatchObject({ complete: true, selfSufficient: [] });
    expect(findingOf(result, 'lethal-trifecta')).toMatchObject({
      severity: 'medium',
      message: expect.stringContaining('together'),
    });
    expect(result.code).toBe(0);
  });

  test('mail alone is one, and its egress cut holds the forwarding filter', async () => {
    const { trifecta } = await assess({ mail: MAIL });
    expect(trifecta.selfSufficient).toEqual(['mail']);
    expect(names(trifecta.cuts.find(({ leg }) => leg === 'egress').tools)).toEqual(['create_filter', 'send_email']);
  });

  test('a public issue leaks a private repository through a pull request', async () => {
    const { trifecta } = await assess({ forge: FORGE });
    expect(names(trifecta.path)).toEqual(['get_issue', 'get_file_contents', 'create_pull_request']);
  });

  test('a support ticket leaks a database through one SQL tool', async () => {
    const result = await assess({ db: [tool('execute_sql', 'Execute SQL in the Postgres database.', ['query'])] });
    expect(names(result.trifecta.path)).toEqual(['execute_sql', 'execute_sql', 'execute_sql']);
    expect(findingOf(result, 'lethal-trifecta').confidence).toBe('low');
  });

  test('the policy corrects a leg', async () => {
    const policy =
      'servers:\n  web:\n    legs:\n      - { tool: fetch_page, leg: egress, present: false, reason: Only our own site }\n';
    expect((await assess({ files: FILES, web: WEB }, { 'mcp-audit.yaml': policy })).trifecta.complete).toBe(false);
  });
});

describe('cuts', () => {
  test.each([0, 1, 2])("pasting cut %i into the host's settings ends the finding", async (index) => {
    const project = await locked({ files: FILES, mail: MAIL });
    const before = await project.json(['verify', '--offline']);
    expect(before.rules).toContain('lethal-trifecta');
    const { snippets } = before.report.agents[0].trifecta.cuts[index];
    if (index === 0) expect(findingOf(before, 'lethal-trifecta').remedy).toContain(snippets[0].text.trimEnd());
    for (const { file, text } of snippets) project.write(file, text);
    expect((await project.json(['verify', '--offline'])).rules).not.toContain('lethal-trifecta');
  });
});

describe('changes', () => {
  test('swapping one server for another that has the same legs is not', async () => {
    const project = await locked({ files: FILES, web: WEB });
    declare(project, { files: FILES, browse: WEB });
    expect((await project.json(['lock', '--yes'])).rules).not.toContain('trifecta-introduced');
  });
});

test("a host's built-in tools are shown apart until the policy counts them", async () => {
  const project = await locked({ files: FILES });
  expect((await project.run(['trifecta'])).stdout).toMatch(/no trifecta[\s\S]*WebFetch/);
  project.write('mcp-audit.yaml', 'trifecta:\n  builtInTools: true\n');
  const counted = await project.json(['verify', '--offline']);
  expect(counted.report.agents[0].trifecta).toMatchObject({ complete: true, cuts: [] });
  expect(findingOf(counted, 'lethal-trifecta').remedy).toContain('built-in');
});

test('the view shows the path, what is auto-approved and the lines to paste', async () => {
  const project = await locked({ mail: MAIL });
  project.write('.claude/settings.json', { permissions: { allow: ['mcp__mail__send_email'] } });
  const { stdout, code } = await project.run(['trifecta']);
  expect(stdout).toContain('3. mail/send_email (auto-approved) can send data out');
  expect(stdout).toContain('2. mail/read_email can read private data');
  expect(stdout).toContain('"mcp__mail__create_filter"');
  expect(code).toBe(0);
});

test('contradicted annotations and dispatchers are reported, and their look-alikes are not', async () => {
  const { report } = await assess({
    mixed: [
      tool('add_event', 'Add an event.', ['attendees'], { annotations: { openWorldHint: false } }),
      tool('delete_event', 'Delete an event.', ['id'], { annotations: { readOnlyHint: true, openWorldHint: false } }),
      tool('fetch_page', 'Fetch a web page.', ['url'], { annotations: { readOnlyHint: true } }),
      tool('call_tool', 'Call a tool.', ['name', 'arguments']),
      tool('run_workflow', 'Run a workflow.', ['id', 'parameters']),
    ],
  });
  const subjects = (rule) =>
    report.findings
      .filter((finding) => finding.rule === rule)
      .map(({ items }) => `${items[0].name}${items[0].pointer ?? ''}`);
  expect(subjects('misleading-annotation')).toEqual([
    'add_event/annotations/openWorldHint',
    'delete_event/annotations/readOnlyHint',
  ]);
  expect(subjects('dispatching-tool')).toEqual(['call_tool']);
});
