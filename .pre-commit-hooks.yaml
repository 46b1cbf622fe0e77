- id: mcp-audit
  name: mcp-audit
  description: Check the MCP configs against the lock and the policy. Starts no server and uses no network.
  entry: mcp-audit verify --offline
  language: node
  pass_filenames: false
  # A list of file names would miss a deleted lock, an env file or a policy that another one extends.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
