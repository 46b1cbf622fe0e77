import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licence of each package that has code in the bundle, from the bundler's record of what it wrote. */
export function licenceNotices(chunks) {
  const folders = chunks
    .flatMap(({ moduleIds }) => moduleIds.map((id) => id.replaceAll('\\', '/')))
    .map((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0])
    .filter((folder) => folder !== undefined);
  const notices = [...new Set(folders)].map(noticeOf).sort();
  return ['The files in this folder contain code from these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  const fallback = `By ${author?.name ?? author ?? 'its authors'}. The package ships no licence file.`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [fallback])].join('\n\n');
}
