// Prints the JSON Schema of a policy file. `npm run policy-schema` saves it.
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { toJSONSchema } from 'zod/mini';

const input = fileURLToPath(new URL('../src/store/policy/schema.ts', import.meta.url));
// zod stays outside, so that the schema and its printer share one copy.
const paths = { 'zod/mini': import.meta.resolve('zod/mini') };
const { output } = await build({ input, platform: 'node', external: 'zod/mini', write: false, output: { paths } });
const { POLICY_FILE } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);

// Draft 7 is the one that every editor reads.
const { $schema, ...definition } = toJSONSchema(POLICY_FILE, { target: 'draft-7' });
console.log(JSON.stringify({ $schema, title: 'mcp-audit policy', ...definition }, null, 2));
