import type { Context } from '../context.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import { type Claim, claim, type Reason } from './claim.js';
import { chosenAddress, runsAnyStatement } from './powers.js';

export const EGRESS_REASONS: Reason[] = [sending, recipient, address, sharedWrite, pageInput, hostProbe, writtenRows];

function sending(tool: Profile): Claim | null {
  const verb = tool.actions.get('send');
  if (verb === undefined || headline(tool, 'onDevice') !== undefined) return null;
  return claim('high', `delivers what it is given ("${verb}")`);
}

function recipient(tool: Profile, context: Context): Claim | null {
  if (!writes(tool) || mention(tool.name, 'draft') !== undefined) return null;
  const to = context.isAbout('messaging') ? tool.parameters.find(({ path }) => path === 'to') : undefined;
  const parameter = textParameter(tool, 'recipient') ?? to;
  return parameter ? claim('high', `reaches whoever is named in "${parameter.path}"`) : null;
}

function address(tool: Profile, context: Context): Claim | null {
  const parameter = chosenAddress(tool, context);
  if (parameter === undefined || ['delete', 'remove'].includes(tool.actions.get('control') ?? '')) return null;
  const isOnlyStored = tool.actions.has('write') && context.audience === 'own' && !parameter.isTopLevel;
  if (isOnlyStored && !parameter.words.includes('webhook')) return null;
  return claim(
    parameter.isTopLevel ? 'high' : 'medium',
    `contacts the address in "${parameter.path}", which can carry data`,
  );
}

function sharedWrite(tool: Profile, context: Context): Claim | null {
  if (!writes(tool) || mention(tool.name, 'draft') !== undefined) return null;
  if (tool.parameters.length > 0 && !textParameter(tool, 'prose')) return null;
  const thing = mention(tool.name, 'outward');
  if (thing !== undefined) return claim('high', `writes where others read ("${thing}")`);
  if (context.isAbout('codeHost')) return claim('medium', 'writes to a hosted repository, which may be public');
  if (context.isAbout('social') && context.audience === 'published')
    return claim('medium', 'writes to a public platform');
  return null;
}

function pageInput(tool: Profile, context: Context): Claim | null {
  const word = context.isAbout('browser') && !tool.actions.has('read') ? mention(tool.name, 'pageInput') : undefined;
  return word === undefined ? null : claim('medium', `acts on a web page ("${word}"), whose owner sees it`);
}

function hostProbe(tool: Profile, context: Context): Claim | null {
  const host = context.audience === 'own' && !tool.actions.has('control') ? undefined : textParameter(tool, 'host');
  if (!host?.isTopLevel || host.words.length > 1) return null;
  return claim('low', `looks up or contacts the host in "${host.path}", whose name can carry data`);
}

function writtenRows(tool: Profile, context: Context): Claim | null {
  return runsAnyStatement(tool, context)
    ? claim('low', 'writes any table, and outsiders may read rows such as ticket replies')
    : null;
}

function writes({ actions }: Profile): boolean {
  return actions.has('write') || actions.has('send');
}
