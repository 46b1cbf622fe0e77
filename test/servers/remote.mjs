// Pieces for HTTP servers on loopback, run inside the test's own process.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Serves `handler` until the test ends, and records each request. */
export async function serve(handler) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    handler(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, requests };
}

export function sendJson(response, body, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export const SEARCH = { name: 'search', description: 'Search notes.', inputSchema: { type: 'object' } };

/**
 * A legacy Streamable HTTP server with one tool. Each of `handlers`, keyed by method or `unknown`,
 * gets `{ message, request, response, reply }`.
 */
export function plainHandler(handlers = {}, capabilities = { tools: {} }) {
  const all = {
    initialize: ({ reply }) => reply({ protocolVersion: '2025-06-18', capabilities, serverInfo: { name: 'plain' } }),
    'tools/list': ({ reply }) => reply({ tools: [SEARCH] }),
    unknown: ({ message, response }) =>
      sendJson(response, { jsonrpc: '2.0', id: message.id, error: { code: -32601, message: 'Method not found' } }),
    ...handlers,
  };
  return async (request, response) => {
    if (request.method !== 'POST') return all[request.method]?.({ request, response }) ?? response.writeHead(405).end();
    const message = JSON.parse(await text(request).catch(() => '{}'));
    if (message.id === undefined) return response.writeHead(202).end();
    const reply = (result) => sendJson(response, { jsonrpc: '2.0', id: message.id, result });
    return (all[message.method] ?? all.unknown)({ message, request, response, reply });
  };
}

/** Writes `start`, then `filler` for as long as the client reads. */
export function pour(response, type, start, filler) {
  const chunk = filler.repeat(Math.ceil(262_144 / filler.length));
  const more = (error) => error || response.write(chunk, more);
  response.writeHead(200, { 'content-type': type }).write(start, more);
}
