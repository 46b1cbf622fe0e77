// Plays the user for the conformance suite: writes a project for the URL in its last argument, then runs the built
// command on it, logging in when told to. The suite's authorization servers approve any visit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/mcp-audit.js', import.meta.url));
const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

const dir = mkdtempSync(join(tmpdir(), 'mcp-audit-conformance-'));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
const env = { HOME: join(dir, 'home'), CLIENT_SECRET: context.client_secret, CLIENT_KEY: context.private_key_pem };

/** Whoever registered a client knows its issuer. The suite does not always say, so the driver looks it up. */
async function issuerOfClient() {
  const { origin, pathname } = new URL(url);
  const response = await fetch(`${origin}/.well-known/oauth-protected-resource${pathname}`);
  return (await response.json()).authorization_servers[0];
}

async function oauthSettings() {
  if (context.client_id === undefined)
    return { clientMetadataUrl: 'https://conformance-test.local/client-metadata.json' };
  return {
    grant: scenario.includes('client-credentials') ? 'client-credentials' : 'authorization-code',
    issuer: context.issuer ?? (await issuerOfClient()),
    clientId: context.client_id,
    ...(context.private_key_pem
      ? { privateKeyEnv: 'CLIENT_KEY', algorithm: context.signing_algorithm }
      : { clientSecretEnv: 'CLIENT_SECRET' }),
  };
}

async function run(...args) {
  const child = spawn(process.execPath, [CLI, ...args, '--yes', '--timeout', '200'], { cwd: dir, env });
  createInterface({ input: child.stderr }).on('line', (line) => {
    console.error(line);
    if (/^ {2}http\S+$/.test(line)) fetch(line.trim()).catch(() => child.kill());
  });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  console.error(stdout);
  return { code, stdout };
}

writeFileSync(join(dir, '.mcp.json'), JSON.stringify({ mcpServers: { subject: { type: 'http', url } } }));
// This scenario fails a client for any legacy request, and by default one `initialize` looks for a second catalog.
const eras = scenario === 'request-metadata' ? 'modern' : 'both';
const subject = { eras, oauth: await oauthSettings() };
writeFileSync(join(dir, 'mcp-audit.yaml'), JSON.stringify({ version: 1, servers: { subject } }));

let result = await run('scan', '--format', 'json');
if (result.stdout.includes('mcp-audit login')) {
  result = await run('login', 'subject', '--no-browser');
  if (result.code === 0) result = await run('scan', '--format', 'json');
}
// Exit code 1 is a finding about the suite's server, which was therefore read.
process.exitCode = result.code === 0 || result.code === 1 ? 0 : 1;
