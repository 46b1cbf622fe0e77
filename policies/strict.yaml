# yaml-language-server: $schema=../schemas/policy.schema.json
# For agents that handle data which must not leak. Use it with `extends: strict` or `--policy strict`.
version: 1
extends: default

rules:
  # Any agent that can be made to leak fails, not only one that a change has brought about.
  lethal-trifecta: high
  # The host must run the code that was audited: an exact version, with the frozen dependencies.
  unpinned-package: high
  dependencies-moved: high

require:
  toolAllowlist: true
  sandbox: true
