import { CreateMessageRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { connect, fixture, guarded, installed, lockedProject, logText } from './support.js';

const call = (client, name, values = {}) => client.callTool({ name, arguments: values });

/** What each client gets from `use`, with the guard and without. */
async function compare(project, entry, kinds, use, options = () => ({})) {
  const outcomes = [];
  for (const kind of kinds) {
    const [direct, fronted] = await Promise.all(
      [entry, guarded(entry)].map(async (launch) => {
        const client = await connect(project, launch, { kind, ...options(kind) });
        const greeting = [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()];
        const outcome = { greeting, era: client.getProtocolEra?.() ?? 'legacy', results: await use(client, kind) };
        await client.close();
        return outcome;
      }),
    );
    expect(fronted, kind).toEqual(direct);
    outcomes.push(fronted);
  }
  expect(logText(project)).toBe('');
  return outcomes;
}

// These two servers speak only the legacy era, so a negotiating client probes and falls back.
const KINDS = ['SDK 1.x', '2.x, legacy', '2.x, negotiating'];

test('the everything server: lists, calls, progress, and its own requests', async () => {
  const entry = installed('everything');
  const sampled = { role: 'assistant', model: 'test', content: { type: 'text', text: 'A sampled answer' } };
  const options = (kind) => ({
    capabilities: { sampling: {}, roots: {} },
    prepare(client) {
      const isOld = kind === 'SDK 1.x';
      client.setRequestHandler(isOld ? CreateMessageRequestSchema : 'sampling/createMessage', () => sampled);
      client.setRequestHandler(isOld ? ListRootsRequestSchema : 'roots/list', () => ({ roots: [] }));
    },
  });
  const use = async (client, kind) => {
    const progress = [];
    const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.3, steps: 3 } };
    const watch = { onprogress: (step) => progress.push(step.progress) };
    const { resources } = await client.listResources();
    return {
      tools: (await client.listTools()).tools,
      prompts: await client.listPrompts(),
      templates: await client.listResourceTemplates(),
      resources,
      resource: await client.readResource({ uri: resources[0].uri }),
      prompt: await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
      echo: await call(client, 'echo', { message: 'é \u2028 😀'.repeat(50_000) }),
      image: await call(client, 'get-tiny-image'),
      invalid: await call(client, 'get-sum', { a: 'one' }),
      sampling: await call(client, 'trigger-sampling-request', { prompt: 'Hello' }),
      slow: await (kind === 'SDK 1.x' ? client.callTool(slow, undefined, watch) : client.callTool(slow, watch)),
      // A client drops the last step when it arrives together with the result.
      progress: progress.slice(0, 1),
    };
  };
  for (const { results } of await compare(await lockedProject(entry), entry, KINDS, use, options)) {
    expect(results.tools.length).toBeGreaterThanOrEqual(15);
    expect(results.sampling.content[0].text).toContain('A sampled answer');
    expect(results.progress).toEqual([1]);
  }
});

test('the filesystem server, called before it is listed', async () => {
  const entry = installed('filesystem', 'docs');
  const project = await lockedProject(entry, { 'docs/large.txt': 'A line of text.\n'.repeat(100_000) });
  const use = async (client) => ({
    read: await call(client, 'read_text_file', { path: project.path('docs/large.txt') }),
    denied: await call(client, 'read_text_file', { path: project.path('.mcp.json') }),
    listed: await call(client, 'list_directory', { path: project.path('docs') }),
    tools: await client.listTools(),
  });
  for (const { results } of await compare(project, entry, KINDS, use)) {
    expect([results.read.content[0].text.length, results.denied.isError]).toEqual([1_600_000, true]);
  }
});

test('a server of both eras shows each client the catalog of its era', async () => {
  const entry = fixture('sdk2.mjs', 'dual');
  const use = async (client) => [await call(client, 'search', { query: 'tea' }), await client.listTools()];
  const outcomes = await compare(await lockedProject(entry), entry, [...KINDS, '2.x, modern'], use);
  expect(outcomes.map(({ results }) => results[1].tools[0].description)).toEqual(
    ['legacy', 'legacy', 'modern', 'modern'].map((era) => `Search notes (${era}).`),
  );
});
