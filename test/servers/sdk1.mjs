// A server on the official SDK 1.x. Run it for stdio, or import a handler for node:http.
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

function createServer() {
  const server = new McpServer({ name: 'notes', version: '1.2.3' }, { instructions: 'Keeps notes.' });
  server.registerTool('search', { description: 'Search notes.', inputSchema: { query: z.string() } }, ({ query }) => ({
    content: [{ type: 'text', text: `No note mentions ${query}.` }],
  }));
  server.registerPrompt('summarise', { description: 'Summarise a note.' }, () => ({ messages: [] }));
  server.registerResource('index', 'notes://index', {}, () => ({ contents: [] }));
  server.registerResource('note', new ResourceTemplate('notes://{id}', { list: undefined }), {}, () => ({
    contents: [],
  }));
  return server;
}

/** Streamable HTTP with sessions; `sessions` holds those that are open. */
export function streamableHandler({ sessions = new Map(), json = false } = {}) {
  return async (request, response) => {
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (transport === undefined) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        enableJsonResponse: json,
        onsessioninitialized: (id) => sessions.set(id, transport),
        onsessionclosed: (id) => sessions.delete(id),
      });
      await createServer().connect(transport);
    }
    await transport.handleRequest(request, response);
  };
}

export function sseHandler() {
  const sessions = new Map();
  return async (request, response) => {
    if (request.method === 'GET') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      return createServer().connect(transport);
    }
    const transport = sessions.get(request.url.split('sessionId=')[1]);
    return transport === undefined ? response.writeHead(405).end() : transport.handlePostMessage(request, response);
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await createServer().connect(new StdioServerTransport());
