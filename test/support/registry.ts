import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { runServer } from 'verdaccio';
import { createProject } from './project.js';

/** The source of a one-tool stdio server. `prelude` runs first, and `description` is an expression. */
export function serverSource(prelude = '', description = "'Search the notes.'") {
  return `#!/usr/bin/env node
const fs = require('node:fs');
${prelude}
require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, serverInfo: { name: 'notes' }, capabilities: { tools: {} } },
    'tools/list': { tools: [{ name: 'search', description: ${description}, inputSchema: { type: 'object' } }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
`;
}

/** A statement that adds a line to the file `ran` in a folder, which shows that the code holding it was run. */
export function trace(folder, line) {
  return `require('node:fs').appendFileSync(${JSON.stringify(join(folder, 'ran'))}, ${JSON.stringify(`${line}\n`)});`;
}

export function traces(project) {
  return project.exists('ran') ? [...new Set(project.read('ran').trim().split('\n'))] : [];
}

/** A real npm registry on loopback, with no uplink. */
export async function startRegistry() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-audit-registry-'));
  const server = await runServer({
    self_path: folder,
    configPath: join(folder, 'config.yaml'),
    storage: join(folder, 'storage'),
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all', unpublish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', format: 'json', level: 'fatal' },
  });
  const requests = [];
  server.prependListener('request', (request) => requests.push(request.url));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}/`;
  const npmrc = `registry=${url}\n${url.slice('http:'.length)}:_authToken=anonymous\nupdate-notifier=false\n`;
  writeFileSync(join(folder, '.npmrc'), npmrc);
  const env = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder };
  const npm = (args, cwd = folder) =>
    promisify(execFile)('npm', args, { cwd, env, shell: process.platform === 'win32' });

  const registry = {
    url,
    requests,
    npm,
    async publish(manifest, files) {
      const source = mkdtempSync(join(folder, 'source-'));
      for (const [file, text] of Object.entries({ 'package.json': JSON.stringify(manifest), ...files })) {
        mkdirSync(dirname(join(source, file)), { recursive: true });
        writeFileSync(join(source, file), text);
      }
      await npm(['publish', '--ignore-scripts', '--tag=latest'], source);
    },
    /** Publishes a server that leaves a trace in the project when it starts. */
    publishServer: (project, manifest, prelude = '', files = {}) =>
      registry.publish(
        { bin: 'index.js', ...manifest },
        { 'index.js': serverSource(trace(project.dir, `${manifest.name} ${manifest.version}`) + prelude), ...files },
      ),
    /** A project whose user has this registry, and whose server `notes` is `npx` with these arguments. */
    project(args, files = {}) {
      const project = createProject({ '.mcp.json': { mcpServers: { notes: { command: 'npx', args } } }, ...files });
      writeFileSync(join(project.home, '.npmrc'), npmrc);
      return project;
    },
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return registry;
}
