declare const MCP_AUDIT_VERSION: string | undefined;

/** Set by the build; absent where tests import the source. */
export const VERSION: string = typeof MCP_AUDIT_VERSION === 'string' ? MCP_AUDIT_VERSION : '0.0.0';
