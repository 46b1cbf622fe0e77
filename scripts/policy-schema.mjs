// Prints the JSON Schema of a policy file. `npm run policy-schema` saves it.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const { outputFiles } = await build({
  stdin: {
    contents: "export { POLICY_FILE } from './src/store/policy-schema.ts'; export { toJSONSchema } from 'zod/mini';",
    resolveDir: fileURLToPath(new URL('..', import.meta.url)),
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});
const { POLICY_FILE, toJSONSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

// Draft 7 is the one that every editor reads.
const { $schema, ...definition } = toJSONSchema(POLICY_FILE, { target: 'draft-7' });
console.log(JSON.stringify({ $schema, title: 'mcp-audit policy', ...definition }, null, 2));
