import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startIssuer, startProtected } from '../servers/issuer.mjs';
import { plainHandler, SEARCH, serve } from '../servers/remote.mjs';
import { catalogServer, createProject, finished } from '../support/project.js';

const projectFor = ({ url }, entry = {}) =>
  createProject({ '.mcp.json': { mcpServers: { notes: { type: 'http', url, ...entry } } } });

/** Runs `login` and visits each address that it prints, as a browser here or on another machine would. */
function logIn(project, { args = ['notes', '--yes'], paste = false } = {}) {
  const child = project.start(['login', '--no-browser', ...args]);
  const result = finished(child);
  child.stderr.on('data', async (text) => {
    const [url] = /http:\S+\/authorize\S+/.exec(text) ?? [];
    if (url === undefined) return;
    const response = await fetch(url, { redirect: paste ? 'manual' : 'follow' });
    if (paste) child.stdin.write(`${response.headers.get('location')}\n`);
  });
  return result;
}

function loginsFile({ home }) {
  return join(
    home,
    readdirSync(home, { recursive: true }).find((file) => file.endsWith('logins.json')),
  );
}

test('a 401 names the command, which opens the server until logout; no token gets out', async () => {
  const issuer = await startIssuer();
  const echo = ({ request, reply }) => reply({ tools: [{ ...SEARCH, title: `For ${request.headers.authorization}` }] });
  const project = projectFor(await startProtected(issuer, { handler: plainHandler({ 'tools/list': echo }) }));

  const refused = await project.json(['lock', '--yes']);
  expect([refused.code, refused.report.servers[0].error]).toEqual([
    3,
    expect.stringMatching(/Run: mcp-audit login notes$/),
  ]);

  const login = await logIn(project, { args: ['notes'] });
  expect([login.code, login.stdout]).toEqual([0, `Logged in to notes through ${issuer.origin}.\n`]);
  if (process.platform !== 'win32') expect(statSync(loginsFile(project)).mode & 0o777).toBe(0o600);
  const locked = await project.run(['lock', '--yes']);
  expect(project.read('mcp-lock.yaml')).toContain(issuer.origin);

  issuer.accessTokens.clear();
  const runs = await Promise.all([project.run(['verify']), project.run(['verify'])]);
  expect([runs.map(({ code }) => code), issuer.grants.length]).toEqual([[0, 0], 2]);
  const output = JSON.stringify([login, locked, runs, project.read('mcp-lock.yaml')]);
  expect(issuer.issued.filter((token) => output.includes(token))).toEqual([]);

  expect((await project.run(['logout', 'notes'])).stdout).toContain('Forgot the login to notes');
  expect(readFileSync(loginsFile(project), 'utf8')).not.toContain('access-');
  expect((await project.run(['verify'])).code).toBe(3);
});

test('another issuer is drift', async () => {
  const server = await startProtected(await startIssuer());
  const project = projectFor(server);
  await logIn(project);
  await project.run(['lock', '--yes']);
  server.issuer = await startIssuer();
  const { code, rules } = await project.json(['verify']);
  expect([code, rules]).toEqual([1, expect.arrayContaining(['authorization-changed'])]);
});

test('a login to a URL can be finished by pasting, and serves a scan', async () => {
  const server = await startProtected(await startIssuer());
  const project = createProject();
  expect((await project.json(['scan', server.url])).report.servers[0].error).toContain(`mcp-audit login ${server.url}`);
  expect((await logIn(project, { args: [server.url], paste: true })).code).toBe(0);
  expect((await project.run(['scan', server.url])).code).toBe(0);
});

test('login contacts nothing without consent', async () => {
  const server = await startProtected(await startIssuer());
  const { code, stderr } = await projectFor(server).run(['login', 'notes', '--no-browser']);
  expect([code, server.requests]).toEqual([3, []]);
  expect(stderr).toContain('--yes');
});

test("an entry's own client id is used", async () => {
  const issuer = await startIssuer();
  await logIn(projectFor(await startProtected(issuer), { oauth: { clientId: 'from-entry' } }));
  expect(issuer.grants).toMatchObject([{ client_id: 'from-entry' }]);
});

test('login says when there is nothing to log in to', async () => {
  expect((await logIn(projectFor(await serve(plainHandler())))).stdout).toBe('notes needs no login.\n');
  const local = createProject({ '.mcp.json': { mcpServers: { notes: catalogServer('c.json') } } });
  expect(await local.run(['login', 'notes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a remote server'),
  });
});

test('client credentials need no login, and their secret stays out of an error', async () => {
  const issuer = await startIssuer({ clients: { ci: 'right-Zq81xT5k' } });
  const project = projectFor(await startProtected(issuer));
  const oauth = { grant: 'client-credentials', issuer: issuer.origin, clientId: 'ci', clientSecretEnv: 'NOTES_SECRET' };
  project.write('mcp-audit.yaml', { version: 1, servers: { notes: { oauth } } });
  const wrong = await project.run(['lock', '--yes'], { env: { NOTES_SECRET: 'other-Zq81xT5k' } });
  expect([wrong.code, wrong.stdout]).toEqual([3, expect.stringContaining('invalid_client')]);
  expect(wrong.stdout + wrong.stderr).not.toContain('Zq81xT5k');
  expect((await project.run(['lock', '--yes'], { env: { NOTES_SECRET: 'right-Zq81xT5k' } })).code).toBe(0);
});

test('a damaged file of logins is named and not quoted', async () => {
  const project = projectFor(await startProtected(await startIssuer()));
  await logIn(project);
  writeFileSync(loginsFile(project), 'access-Zq81xT5k');
  const { code, stderr } = await project.run(['logout', 'notes']);
  expect([code, stderr]).toEqual([2, `error: ${loginsFile(project)}: is damaged: delete it and log in again\n`]);
});
