import type { Location } from '../model/declaration.js';

/** Whether a forge can show the file: it is not under the home folder, absolute or above the project. */
export function isInProject({ file }: Location): boolean {
  return !/^(?:~\/|\/|\.\.\/|[a-z]:)/i.test(file);
}
