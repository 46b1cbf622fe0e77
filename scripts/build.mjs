import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { licenceNotices } from './notices.mjs';

const cwd = fileURLToPath(new URL('..', import.meta.url));
process.chdir(cwd);
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const inputs = ['package-lock.json', ...sources.sort().map((file) => `src/${file}`)];
const digest = inputs.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');

async function bundle(input, entryFileNames, constants) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const { output } = await build({
    cwd,
    input,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    // Large and rarely loaded.
    external: [/^js-tiktoken\//, 'undici'],
    transform: { target: 'node20', define },
    output: {
      dir: 'dist',
      // Node's loader of ES modules costs a millisecond or two for each chunk, and takes no bytecode.
      format: 'cjs',
      dynamicImportInCjs: false,
      entryFileNames,
      minify: { mangle: false },
    },
  });
  return output;
}

rmSync('dist', { recursive: true, force: true });
// Bundled because loading hundreds of module files costs several Node start-ups; split so that a command loads only its part.
const chunks = await bundle('src/cli/main.ts', 'main-[hash].js', {
  MCP_AUDIT_VERSION: version,
  MCP_AUDIT_BUILD: digest,
});
const main = chunks.find(({ isEntry }) => isEntry);
await bundle('src/cli/launcher.ts', 'mcp-audit.js', { MCP_AUDIT_MAIN: `./${main.fileName}` });
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${licenceNotices(chunks)}\n`);
chmodSync('dist/mcp-audit.js', 0o755);
