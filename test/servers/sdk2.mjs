// A server on @modelcontextprotocol/server 2.x: node sdk2.mjs dual|modern|legacy [START_DELAY_MS]
// Its tool names the era that it is served in. Import `handler` for node:http.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

function createServer({ era }) {
  const server = new McpServer({ name: 'notes', version: '2.0.0' }, { instructions: 'Keeps notes.' });
  const tool = { description: `Search notes (${era}).`, inputSchema: z.object({ query: z.string() }) };
  server.registerTool('search', tool, ({ query }) => ({
    content: [{ type: 'text', text: `No note mentions ${query}.` }],
  }));
  return server;
}

export function handler(eras) {
  return toNodeHandler(createMcpHandler(createServer, { legacy: eras === 'modern' ? 'reject' : 'stateless' }));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [eras, delay = 0] = process.argv.slice(2);
  await sleep(Number(delay));
  if (eras === 'legacy') await createServer({ era: 'legacy' }).connect(new StdioServerTransport());
  else serveStdio(createServer, { legacy: eras === 'modern' ? 'reject' : 'serve' });
}
