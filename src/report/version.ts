import semverDiff from 'semver/functions/diff.js';
import semverParse from 'semver/functions/parse.js';

/** Such as `1.2.0 → 2.0.0 (major)`; null unless both versions are known and differ. Raw. */
export function versionStep(before: string | null, after: string | null): string | null {
  if (before === null || after === null || before === after) return null;
  const [from, to] = [semverParse(before), semverParse(after)];
  const size = from && to ? semverDiff(from, to) : null;
  const direction = from && to && from.compare(to) > 0 ? ' downgrade' : '';
  return `${before} → ${after}${size === null ? '' : ` (${size}${direction})`}`;
}
