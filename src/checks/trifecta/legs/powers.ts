import type { Context } from '../context.js';
import type { Parameter } from '../parameters.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import type { Domain } from '../vocabulary/domains.js';

/** On these, a URL that is read names one of the service's own things, such as an issue or a video. */
const SINGLE_SERVICES: Domain[] = ['tracker', 'social', 'codeHost'];

/** Whether it returns data. A tool named by a noun alone, such as `balance`, usually does. */
export function reads(tool: Profile): boolean {
  const { actions } = tool;
  if (actions.has('read') || actions.has('examine')) return true;
  if (actions.size === 0) return textParameter(tool, 'prose') === undefined;
  return (
    actions.has('run') &&
    (headline(tool, 'query') !== undefined || tool.summary.concat(tool.name).some(({ action }) => action === 'read'))
  );
}

/** Evidence that it runs code or commands of the model's choice. */
export function codeExecution(tool: Profile, context: Context): string | null {
  const { actions, parameters } = tool;
  const program = parameters.find(
    ({ kinds, isFreeText, isTopLevel }) => isTopLevel && isFreeText && kinds.includes('program'),
  );
  const code = headline(tool, 'code');
  const runs =
    actions.has('run') ||
    (code !== undefined && tool.summary[0]?.action === 'run') ||
    (code !== undefined && tool.summary[0]?.text === 'run');
  const isQuery = context.isAbout('database') && code !== 'shell' && headline(tool, 'query') !== undefined;
  if (isQuery) return null;
  const namesCode = mention(tool.name, 'code') !== undefined;
  if (
    program &&
    (runs ||
      (code !== undefined &&
        !actions.has('read') &&
        !actions.has('compute') &&
        !actions.has('examine') &&
        (namesCode || actions.has('control'))))
  ) {
    return `runs what it is given in "${program.path}"`;
  }
  if (!runs) return null;
  const source = parameters.find(
    ({ kinds, isFreeText, isTopLevel }) => isTopLevel && isFreeText && kinds.includes('source'),
  );
  if (source && (code !== undefined || source.words.at(-1) === 'code'))
    return `runs what it is given in "${source.path}"`;
  const takesText = parameters.length === 0 || parameters.some(({ isFreeText }) => isFreeText);
  return namesCode && takesText ? `runs code ("${mention(tool.name, 'code')}")` : null;
}

/** Whether it takes a database statement that may write as well as read. */
export function runsAnyStatement(tool: Profile, context: Context): boolean {
  if (!context.isAbout('database') || !tool.parameters.some(({ terms }) => mention(terms, 'query'))) return false;
  const words = [...tool.name, ...tool.summary, ...tool.details];
  return (
    reads(tool) &&
    mention(words, 'readOnly') === undefined &&
    (headline(tool, 'unrestricted') !== undefined ||
      (headline(tool, 'query') !== undefined && tool.annotations.destructiveHint === true))
  );
}

/** The parameter through which the model chooses a host to contact. */
export function chosenAddress(tool: Profile, context: Context): Parameter | undefined {
  const address = textParameter(tool, 'address');
  if (address === undefined) return undefined;
  const isOwnThing =
    SINGLE_SERVICES.some((domain) => context.isAbout(domain)) && !context.isAbout('web') && !context.isAbout('browser');
  const isDelivery = address.words.some((word) => word === 'webhook' || word === 'callback');
  return isOwnThing && !isDelivery ? undefined : address;
}

/** Whether it calls whichever tool it is told to. */
export function dispatches(tool: Profile): boolean {
  const takesInput = tool.parameters.some(({ kinds, isTopLevel }) => isTopLevel && kinds.includes('toolInput'));
  const calls = tool.actions.has('run') || tool.actions.get('control') === 'use' || tool.actions.size === 0;
  if (!takesInput || !calls) return false;
  return (
    textParameter(tool, 'toolName') !== undefined ||
    (mention(tool.name, 'tool') !== undefined && tool.parameters.some(({ path }) => path === 'name'))
  );
}
