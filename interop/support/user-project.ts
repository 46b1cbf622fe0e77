import { homedir } from 'node:os';
import { join } from 'node:path';
import { createProject } from '../../test/support/project.js';

const REACHES_REGISTRIES = /^(npm_config_registry|UV_.*|https?_proxy|no_proxy|SSL_CERT_.*|NODE_EXTRA_CA_CERTS)$/i;

/** A scratch project and home whose package managers reach the registries of whoever runs the tests. */
export function userProject(mcpServers, files = {}) {
  const project = createProject({ '.mcp.json': { mcpServers }, ...files });
  const inherited = Object.entries(process.env).filter(([name]) => REACHES_REGISTRIES.test(name));
  Object.assign(project.env, { npm_config_userconfig: join(homedir(), '.npmrc') }, Object.fromEntries(inherited));
  return project;
}
