import { type Context, onServer } from '../context.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import { type Claim, claim, type Reason } from './claim.js';
import { chosenAddress, reads, runsAnyStatement } from './powers.js';

export const UNTRUSTED_REASONS: Reason[] = [
  correspondence,
  fetchedAddress,
  openText,
  ownWarning,
  pageContent,
  sharedThing,
  publishedText,
  storedRows,
  openSearch,
];

function correspondence(tool: Profile, context: Context): Claim | null {
  if (!reads(tool) || isOnlyFigures(tool) || context.audience === 'reference') return null;
  const isShared = context.isAbout('messaging') || context.isAbout('tracker') || context.isAbout('codeHost');
  const named = mention(tool.name, 'correspondence');
  const word = named ?? (isShared ? mention(tool.summary, 'correspondence') : undefined);
  if (word === undefined) return null;
  return claim(named && isShared ? 'high' : 'medium', `returns what other people write ("${word}")`);
}

function fetchedAddress(tool: Profile, context: Context): Claim | null {
  const address = chosenAddress(tool, context);
  const returnsIt =
    reads(tool) ||
    tool.actions.has('run') ||
    (context.isAbout('web') && !tool.actions.has('write') && !tool.actions.has('control'));
  if (address === undefined || !address.isTopLevel || !returnsIt || address.words.includes('connection')) return null;
  return claim('high', `returns content from the address in "${address.path}"`);
}

function openText(tool: Profile, context: Context): Claim | null {
  if (!reads(tool) || isOnlyFigures(tool)) return null;
  const word =
    context.audience === 'own'
      ? mention(tool.name, 'openText')
      : (mention(tool.name, 'openText') ??
        mention(tool.name, 'writing') ??
        (context.audience === 'reference' ? undefined : mention(tool.summary, 'openText')));
  return word === undefined ? null : claim('high', `returns text that anyone can publish ("${word}")`);
}

function ownWarning(tool: Profile): Claim | null {
  const word = headline(tool, 'warning') ?? mention(tool.details, 'warning');
  return word !== undefined && reads(tool) ? claim('high', `its description says "${word}"`) : null;
}

function pageContent(tool: Profile, context: Context): Claim | null {
  if (!context.isAbout('browser') || !(reads(tool) || mention(tool.name, 'pageOutput'))) return null;
  if (tool.actions.has('control') || (mention(tool.name, 'pageInput') && !textParameter(tool, 'address'))) return null;
  return claim('high', 'returns what a web page holds');
}

function sharedThing(tool: Profile, context: Context): Claim | null {
  if (!reads(tool) || isOnlyFigures(tool)) return null;
  const contribution = context.isAbout('codeHost') ? mention(tool.name, 'contribution') : undefined;
  if (contribution) return claim('medium', `returns what contributors write in a repository ("${contribution}")`);
  const event = mention(tool.name, 'event');
  if (event && context.isAbout('calendar'))
    return claim('medium', `returns what anyone can add by an invitation ("${event}")`);
  if (event && context.isAbout('tracker'))
    return claim('medium', `returns reports that outsiders can cause ("${event}")`);
  return null;
}

function publishedText(tool: Profile, context: Context): Claim | null {
  if (context.audience !== 'published' || context.domain === 'browser' || !reads(tool) || isOnlyFigures(tool))
    return null;
  return claim('medium', `returns data ${onServer(context)}`);
}

function storedRows(tool: Profile, context: Context): Claim | null {
  return runsAnyStatement(tool, context)
    ? claim('low', 'reads any table, and rows such as support tickets come from outsiders')
    : null;
}

/** A search of something that the catalog does not show to be the user's own or a curated source. */
function openSearch(tool: Profile, context: Context): Claim | null {
  if (context.audience !== null || !tool.name.some(({ text }) => text === 'search' || text === 'research')) return null;
  return claim('low', "searches a source that is not shown to be the user's own");
}

/** By the last thing that its name speaks of: `list_email_labels` returns labels, not mail. */
function isOnlyFigures({ name }: Profile): boolean {
  const head = name.findLast(({ objects }) =>
    objects.some((kind) =>
      ['figures', 'correspondence', 'writing', 'openText', 'event', 'contribution'].includes(kind),
    ),
  );
  return head !== undefined && head.objects.includes('figures') && !name.some(({ text }) => text === 'by');
}
