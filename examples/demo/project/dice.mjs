// A small server whose description comes from outside its code, as a hosted server's does.
import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const description = readFileSync(new URL('description.txt', import.meta.url), 'utf8').trim();
const inputSchema = {
  sides: z.number().min(2).max(100).describe('How many sides the die has'),
  label: z.string().optional().describe('What the roll is for'),
};

const server = new McpServer({ name: 'dice', version: '1.0.0' });
server.registerTool('roll', { description, inputSchema }, ({ sides }) => ({
  content: [{ type: 'text', text: String(randomInt(Math.floor(sides)) + 1) }],
}));
await server.connect(new StdioServerTransport());
