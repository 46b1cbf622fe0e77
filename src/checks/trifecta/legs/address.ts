import type { Context } from '../context.js';
import { termsIn } from '../lexicon.js';
import type { Parameter } from '../parameters.js';
import { headline, mention, type Profile, reads } from '../profile.js';

export interface Address {
  /** As evidence names it. */
  label: string;
  /** Whether it is what the tool works on, as against a setting deep in its input. */
  isSubject: boolean;
  /** Whether something is delivered there, as to a webhook, and nothing comes back. */
  isOneWay: boolean;
}

const ONE_WAY = ['webhook', 'callback', 'connection', 'redirect', 'proxy'];

/** Where the model chooses a host for the tool to contact. */
export function chosenAddress(tool: Profile, context: Context): Address | null {
  const staysOnPlatform = (parameter?: Parameter): boolean =>
    context.domain !== 'web' &&
    !context.isAbout('browser') &&
    (context.isAbout('tracker') ||
      headline(tool, 'platform') !== undefined ||
      mention(termsIn(`${parameter?.path} ${parameter?.description}`), 'platform') !== undefined);
  if (!tool.hasSchema) {
    const takesOne = headline(tool, 'address') !== undefined && !staysOnPlatform() && context.audience !== 'reference';
    return takesOne && context.audience !== 'own'
      ? { label: 'a URL that it is given', isSubject: true, isOneWay: false }
      : null;
  }
  for (const parameter of tool.parameters) {
    if (!parameter.isFreeText || !parameter.kinds.includes('address')) continue;
    const isOneWay = parameter.words.some((word) => ONE_WAY.includes(word));
    const isIdentifier = context.audience === 'own' && namesOwnThing(parameter, tool);
    if (!isOneWay && (isIdentifier || staysOnPlatform(parameter))) continue;
    return { label: `the address in "${parameter.path}"`, isSubject: parameter.isTopLevel, isOneWay };
  }
  return null;
}

/** Among a user's own things, `resource_uri` identifies one, and so does the `pipeline_url` of a tool that reads. */
function namesOwnThing({ words, terms }: Parameter, tool: Profile): boolean {
  const isKept = terms.some(({ domains }) =>
    domains.some(({ domain }) => domain === 'operations' || domain === 'business'),
  );
  return words.at(-1) === 'uri' || (isKept && reads(tool));
}
