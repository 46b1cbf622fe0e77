// The least that any client must do: start the servers of .mcp.json at once, list them and let them end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const LISTS = {
  tools: ['tools/list'],
  prompts: ['prompts/list'],
  resources: ['resources/list', 'resources/templates/list'],
};

async function list({ command, args }) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const waiting = [];
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = (method, params) => new Promise((resolve) => send({ id: waiting.push(resolve) - 1, method, params }));
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, method, result } = JSON.parse(line);
    if (method === undefined) waiting[id](result);
  });

  const clientInfo = { name: 'bare', version: '1' };
  const { capabilities } = await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const methods = Object.keys(LISTS).flatMap((capability) => (capabilities[capability] ? LISTS[capability] : []));
  const [{ tools }] = await Promise.all(methods.map((method) => ask(method)));
  if (tools.length === 0) throw new Error('A server listed no tools.');
  child.kill();
  await once(child, 'exit');
}

await Promise.all(Object.values(JSON.parse(readFileSync('.mcp.json', 'utf8')).mcpServers).map(list));
