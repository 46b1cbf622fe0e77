import type { Context } from '../context.js';
import { headline, mention, type Profile, textParameter, topLevelText, writes } from '../profile.js';
import { chosenAddress } from './address.js';
import { type Claim, claim, type Reason } from './claim.js';
import { runsAnyStatement } from './powers.js';

export const EGRESS_REASONS: Reason[] = [recipient, sending, address, sharedWrite, pageInput, hostProbe, writtenRows];

function recipient(tool: Profile, context: Context): Claim | null {
  if (!(writes(tool) || tool.actions.size === 0) || isDraft(tool)) return null;
  const isMessage = context.isAbout('messaging') || tool.parameters.some(({ path }) => path === 'message');
  const to = isMessage && topLevelText(tool, 'prose') ? topLevelText(tool, 'addressee') : undefined;
  const invitee = mention(tool.name, 'outward') === undefined ? undefined : topLevelText(tool, 'email');
  const parameter = to ?? textParameter(tool, 'recipient') ?? invitee;
  return parameter ? claim('high', `reaches whoever is named in "${parameter.path}"`) : null;
}

function sending(tool: Profile, context: Context): Claim | null {
  const verb = tool.actions.get('send');
  if (verb === undefined || headline(tool, 'onDevice') !== undefined) return null;
  if (tool.hasSchema && !tool.parameters.some(({ isFreeText }) => isFreeText)) return null;
  if (verb.action === undefined && context.audience === 'reference' && !textParameter(tool, 'prose')) return null;
  return claim(
    verb.action === undefined && !context.isAbout('messaging') ? 'medium' : 'high',
    `delivers what it is given ("${verb.text}")`,
  );
}

function address(tool: Profile, context: Context): Claim | null {
  const chosen = chosenAddress(tool, context);
  if (chosen === null || (tool.actions.get('control')?.isKeeping && context.audience === 'own')) return null;
  // A link inside a record is stored, not followed.
  if (!chosen.isSubject && !chosen.isOneWay && tool.actions.has('write') && context.audience === 'own') return null;
  return claim(chosen.isSubject ? 'high' : 'medium', `contacts ${chosen.label}, which can carry data`);
}

function sharedWrite(tool: Profile, context: Context): Claim | null {
  if (!writes(tool) || isDraft(tool) || (tool.hasSchema && !textParameter(tool, 'prose'))) return null;
  const thing = context.domain === 'utility' || context.domain === 'files' ? undefined : mention(tool.name, 'outward');
  if (thing !== undefined) return claim('high', `writes where others read ("${thing}")`);
  if (context.isAbout('codeHost')) return claim('medium', 'writes to a hosted repository, which may be public');
  const isPublic = context.domain === 'social' || context.domain === 'web';
  const edits = isPublic && context.keptThing !== undefined && topLevelText(tool, 'localPath') === undefined;
  return edits ? claim('medium', 'writes to a public platform') : null;
}

function pageInput(tool: Profile, context: Context): Claim | null {
  const word = context.isAbout('browser') && !tool.actions.has('read') ? mention(tool.name, 'pageInput') : undefined;
  if (word === undefined || (tool.hasSchema && tool.parameters.length === 0)) return null;
  return claim('medium', `acts on a web page ("${word}"), whose owner sees it`);
}

function hostProbe(tool: Profile): Claim | null {
  const host = headline(tool, 'probe') === undefined ? undefined : topLevelText(tool, 'host');
  return host ? claim('medium', `contacts the host in "${host.path}", whose name can carry data`) : null;
}

function writtenRows(tool: Profile, context: Context): Claim | null {
  if (!runsAnyStatement(tool, context)) return null;
  return claim('low', 'writes any table, and outsiders may read rows such as ticket replies');
}

/** A draft goes nowhere until something sends it. */
function isDraft(tool: Profile): boolean {
  return mention(tool.name, 'draft') !== undefined && !tool.actions.has('send');
}
