import { type Context, onServer } from '../context.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import { type Claim, claim, type Reason } from './claim.js';
import { chosenAddress, reads, topLevelText } from './powers.js';

const ON_READ: Reason[] = [personalData, localFile, ownData, keptThing, accountData, browserSession];

export const PRIVATE_REASONS: Reason[] = ON_READ.map(
  (reason) => (tool, context) => (reads(tool) ? reason(tool, context) : null),
);

function personalData(tool: Profile, context: Context): Claim | null {
  const isLookUp = context.audience === 'reference' && context.domain === 'facts' && !context.keepsState;
  const mayBePersonal =
    !isLookUp && (context.audience !== 'published' || context.keepsState || context.domain === 'social');
  const word =
    headline(tool, 'owned') ??
    (mayBePersonal && !chosenAddress(tool, context) ? mention(tool.name, 'personal') : undefined);
  return word === undefined ? null : claim('high', `returns the user's own data ("${word}")`);
}

function localFile(tool: Profile, context: Context): Claim | null {
  if (context.isAbout('browser') || context.isAbout('codeHost')) return null;
  const path = tool.parameters.find(
    ({ kinds, isFreeText, isTopLevel, terms }) =>
      isTopLevel && isFreeText && kinds.includes('localPath') && mention(terms, 'destination') === undefined,
  );
  if (path === undefined || isHandedItsSubject(tool)) return null;
  const isFile = context.isAbout('files') || (path.words.includes('file') && path.words.includes('path'));
  const isSaveAs = chosenAddress(tool, context) !== null && !context.isAbout('files');
  const isDownload = tool.actions.get('read')?.text === 'download' || tool.actions.get('read')?.text === 'export';
  return isFile && !isSaveAs && !isDownload ? claim('high', `reads the file or folder named in "${path.path}"`) : null;
}

function ownData(tool: Profile, context: Context): Claim | null {
  if (context.audience !== 'own' || isHandedItsSubject(tool)) return null;
  if (mention(tool.name, 'openText') ?? mention(tool.name, 'public') ?? mention(tool.name, 'aboutItself')) return null;
  if (chosenAddress(tool, context)?.isSubject && (context.domain === 'files' || tool.parameters.length === 1))
    return null;
  if (isAboutTheService(tool, context)) return null;
  const isPlain = tool.actions.has('read') && context.domain !== null;
  return claim(isPlain ? 'high' : 'medium', `returns data ${onServer(context)}`);
}

function keptThing(_tool: Profile, { keptThing, audience }: Context): Claim | null {
  if (keptThing === undefined || audience === 'published') return null;
  return claim('medium', `returns what the server also creates or changes ("${keptThing}")`);
}

function accountData(tool: Profile, context: Context): Claim | null {
  const word = context.keepsState && context.domain !== 'web' ? mention(tool.name, 'holding') : undefined;
  return word === undefined ? null : claim('medium', `returns "${word}" data on a server that acts for an account`);
}

function browserSession(tool: Profile, context: Context): Claim | null {
  if (context.domain !== 'browser' || textParameter(tool, 'address') || !tool.actions.has('read')) return null;
  return claim('medium', 'reads from a browser, which may be signed in or show an internal site');
}

/** What the service offers, or whether it is up. A store of records has models and categories of its own. */
function isAboutTheService(tool: Profile, { domain }: Context): boolean {
  if (tool.nameWords.at(-1) === 'status' && tool.hasSchema && tool.parameters.length === 0) return true;
  return (
    (domain === 'operations' || domain === 'files' || domain === null) && mention(tool.name, 'offering') !== undefined
  );
}

/** It judges what it is handed, not what the server keeps. */
function isHandedItsSubject(tool: Profile): boolean {
  const judges = tool.actions.has('examine') || tool.actions.size === 0 || tool.actions.get('read')?.text === 'check';
  const handed = topLevelText(tool, 'source') ?? topLevelText(tool, 'prose');
  return judges && handed !== undefined && (handed.kinds.includes('source') || !handed.kinds.includes('localPath'));
}
