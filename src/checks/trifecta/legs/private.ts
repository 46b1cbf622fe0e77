import { type Context, onServer } from '../context.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import { type Claim, claim, type Reason } from './claim.js';
import { reads } from './powers.js';

export const PRIVATE_REASONS: Reason[] = [personalData, localFile, ownData, accountData, browserSession];

function personalData(tool: Profile, context: Context): Claim | null {
  if (!reads(tool)) return null;
  const word =
    headline(tool, 'owned') ??
    (context.audience === 'reference' && !context.keepsState ? undefined : mention(tool.name, 'personal'));
  return word === undefined ? null : claim('high', `returns the user's own data ("${word}")`);
}

function localFile(tool: Profile, context: Context): Claim | null {
  if (!reads(tool) || context.audience === 'published' || context.isAbout('codeHost')) return null;
  const path = tool.parameters.find(
    ({ kinds, isFreeText, isTopLevel, words }) =>
      isTopLevel &&
      isFreeText &&
      kinds.includes('localPath') &&
      !words.some((word) => ['output', 'save', 'out', 'download', 'dest'].includes(word)),
  );
  if (path === undefined || !(context.isAbout('files') || path.words.includes('file'))) return null;
  return claim('high', `reads the file or folder named in "${path.path}"`);
}

function ownData(tool: Profile, context: Context): Claim | null {
  if (context.audience !== 'own' || !reads(tool)) return null;
  if (mention(tool.name, 'openText') !== undefined) return null;
  if (isAboutItself(tool)) return null;
  // It judges what it is handed, not what the server keeps.
  const isHandedText = textParameter(tool, 'prose') ?? textParameter(tool, 'source');
  if (!tool.actions.has('read') && tool.actions.has('examine') && isHandedText) return null;
  return claim(
    tool.actions.has('read') && context.domain !== null ? 'high' : 'medium',
    `returns data ${onServer(context)}`,
  );
}

function accountData(tool: Profile, context: Context): Claim | null {
  const word = context.keepsState && reads(tool) ? mention(tool.name, 'holding') : undefined;
  return word === undefined ? null : claim('medium', `returns "${word}" data on a server that acts for an account`);
}

function browserSession(tool: Profile, context: Context): Claim | null {
  if (!context.isAbout('browser') || !reads(tool) || textParameter(tool, 'address') !== undefined) return null;
  return claim('medium', 'reads from a browser, which may be signed in or show an internal site');
}

export function isAboutItself(tool: Profile): boolean {
  return mention(tool.name, 'aboutItself') !== undefined;
}
