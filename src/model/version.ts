declare const MCP_AUDIT_VERSION: string | undefined;
declare const MCP_AUDIT_BUILD: string | undefined;

/** Set by the build; absent where tests import the source. */
export const VERSION: string = typeof MCP_AUDIT_VERSION === 'string' ? MCP_AUDIT_VERSION : '0.0.0';
/** A digest of the source and its dependencies, which changes more often than the version. */
export const BUILD: string = typeof MCP_AUDIT_BUILD === 'string' ? MCP_AUDIT_BUILD : '';
