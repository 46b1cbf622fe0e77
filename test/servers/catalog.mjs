// A stdio server that serves the catalog in a JSON file: node catalog.mjs FILE
// Besides a catalog's fields, the file may hold:
//   pageSize  entries per page
//   eras      ["legacy"], the default, ["modern"] or both
//   modern    fields that replace the catalog's in the modern era
//   fail      methods that answer with an error
// In the file, {{env.NAME}}, {{cwd}} and {{args}} are filled in. Each start adds a line to FILE.starts.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file, ...args] = process.argv.slice(2);
appendFileSync(`${file}.starts`, `${JSON.stringify(args)}\n`);

const fill = (name) => ({ cwd: process.cwd(), args: args.join(' ') })[name] ?? process.env[name.slice(4)] ?? '';
const source = readFileSync(file, 'utf8').replace(/\{\{(env\.\w+|cwd|args)\}\}/g, (_, name) =>
  JSON.stringify(fill(name)).slice(1, -1),
);
const { pageSize = 1000, eras = ['legacy'], modern = {}, fail = [], ...legacy } = JSON.parse(source);

const FIELDS = {
  'tools/list': 'tools',
  'prompts/list': 'prompts',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
  'skills/list': 'skills',
};

function answer({ method, params = {} }) {
  const isModern = eras.includes('modern') && params._meta?.['io.modelcontextprotocol/protocolVersion'] !== undefined;
  const catalog = isModern ? { ...legacy, ...modern } : legacy;
  const { serverInfo = { name: 'fixture', version: '1.0.0' }, capabilities = { tools: {} }, instructions } = catalog;
  if (fail.includes(method)) return { error: { code: -32603, message: 'the database is down' } };
  if (method === 'initialize' && eras.includes('legacy')) {
    return { result: { protocolVersion: params.protocolVersion, serverInfo, capabilities, instructions } };
  }
  if (method === 'server/discover' && isModern) {
    const _meta = { 'io.modelcontextprotocol/serverInfo': serverInfo };
    return { result: { resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities, instructions, _meta } };
  }
  const entries = catalog[FIELDS[method]];
  if (entries === undefined) return { error: { code: -32601, message: 'Method not found' } };
  const from = Number(params.cursor ?? 0);
  const nextCursor = from + pageSize < entries.length ? String(from + pageSize) : undefined;
  return { result: { [FIELDS[method]]: entries.slice(from, from + pageSize), nextCursor } };
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const request = JSON.parse(line);
  if (request.id === undefined || request.method === undefined) return;
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer(request) })}\n`);
});
