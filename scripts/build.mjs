import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licenceNotices } from './notices.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const sources = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
const inputs = ['package-lock.json', ...sources.sort().map((file) => `src/${file}`)];
const digest = inputs.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');

rmSync('dist', { recursive: true, force: true });
// Bundled because loading hundreds of module files costs several Node start-ups; split so that a command loads only its part.
const { metafile } = await build({
  entryPoints: { 'mcp-audit': 'src/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  // Large or rarely loaded, or reading files of their own.
  external: ['js-tiktoken', 'ora', 'open', 'undici'],
  define: { MCP_AUDIT_VERSION: JSON.stringify(version), MCP_AUDIT_BUILD: JSON.stringify(digest) },
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${licenceNotices(metafile)}\n`);
chmodSync('dist/mcp-audit.js', 0o755);
