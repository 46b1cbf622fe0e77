import { defineHost, FETCHES, type Host, READS, RUNS, SEARCHES, STRICT_JSON } from '../host.js';

const STORAGE = '<app>/Code/User/globalStorage';

export const CLINE: Host = defineHost({
  name: 'cline',
  title: 'Cline',
  files: [
    '${CLINE_MCP_SETTINGS_PATH}',
    '${CLINE_DATA_DIR}/settings/cline_mcp_settings.json',
    '${CLINE_DIR:-~/.cline}/data/settings/cline_mcp_settings.json',
    '~/.cline/mcp.json',
    `${STORAGE}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`,
  ],
  rejects: STRICT_JSON,
  keys: { nested: 'transport', options: [], switches: ['disabled'], approve: 'autoApprove' },
  types: { stdio: 'stdio', sse: 'sse', streamableHttp: 'http' },
  refuses: ['unknown-type'],
  references: ['${env:X}'],
  builtInTools: { read_files: READS, search_codebase: READS, fetch_web_content: FETCHES, run_commands: RUNS },
});

export const ROO: Host = defineHost({
  name: 'roo',
  title: 'Roo Code',
  files: [{ path: '.roo/mcp.json', voids: true }, `${STORAGE}/rooveterinaryinc.roo-cline/settings/mcp_settings.json`],
  rejects: STRICT_JSON,
  keys: { options: [], switches: ['disabled'], exclude: 'disabledTools', approve: 'alwaysAllow' },
  types: { stdio: 'stdio', sse: 'sse', 'streamable-http': 'http' },
  refuses: ['unknown-type', 'mixed', 'unquoted-value'],
  quirks: ['clean-environment'],
  references: ['folder', '${env:X}'],
  builtInTools: { read_file: READS, search_files: READS, execute_command: RUNS },
});

export const CONTINUE: Host = defineHost({
  name: 'continue',
  title: 'Continue',
  files: [
    ...['.continue', '~/.continue'].flatMap((folder) =>
      ['yaml', 'yml', 'json'].map((extension) => `${folder}/mcpServers/*.${extension}`),
    ),
    '~/.continue/config.yaml',
  ],
  roots: ['mcpServers', 'projects.<project>.mcpServers', ''],
  precedence: 'keep-both',
  keys: { options: ['apiKey', 'requestOptions'] },
  quirks: ['server-list'],
  references: ['${{ secrets.X }}', '${X}'],
  builtInTools: {
    read_file: READS,
    grep_search: READS,
    fetch_url_content: FETCHES,
    search_web: SEARCHES,
    run_terminal_command: RUNS,
  },
});
