import type { Context } from '../context.js';
import { termsIn } from '../lexicon.js';
import type { Parameter } from '../parameters.js';
import { headline, mention, type Profile, textParameter } from '../profile.js';
import type { ParameterKind } from '../vocabulary/objects.js';

/** Whether it returns data. A tool named by a noun alone, such as `balance`, does unless it is handed text. */
export function reads(tool: Profile): boolean {
  const { actions, name, summary } = tool;
  if (actions.has('read') || actions.has('examine')) return true;
  if (actions.size === 0) return textParameter(tool, 'prose') === undefined;
  if (!actions.has('run')) return false;
  return headline(tool, 'query') !== undefined || [...name, ...summary].some(({ action }) => action === 'read');
}

export function writes({ actions }: Profile): boolean {
  return actions.has('write') || actions.has('send');
}

/** Evidence that it runs code or commands of the model's choice. */
export function codeExecution(tool: Profile, context: Context): string | null {
  const { actions, summary } = tool;
  const named = mention(tool.name, 'code');
  const code = named ?? mention(summary, 'code');
  if (headline(tool, 'query') !== undefined && (context.isAbout('database') || code === undefined)) return null;
  const onlyLooks = actions.has('read') || actions.has('examine') || actions.has('compute');
  const isInterpreter = actions.size === 0 && mention(tool.name.slice(-1), 'interpreter') !== undefined;
  const saysRun =
    code !== undefined &&
    !actions.has('examine') &&
    actions.get('read')?.text !== 'check' &&
    (summary[0]?.action ?? summary[0]?.nounLikeAction) === 'run';
  const runs = actions.has('run') || isInterpreter || saysRun;

  const program = topLevelText(tool, 'program');
  if (program && (runs || (code !== undefined && !onlyLooks))) return `runs what it is given in "${program.path}"`;
  const source = topLevelText(tool, 'source');
  if (source?.words.at(-1) === 'expression' && named === undefined && !context.isAbout('browser')) return null;
  if (source && runs && (code !== undefined || source.words.at(-1) === 'code')) {
    return `runs what it is given in "${source.path}"`;
  }
  if (!tool.hasSchema) return runs && code !== undefined ? `runs what it is given ("${code}")` : null;
  const takesText = tool.parameters.some(({ isFreeText }) => isFreeText);
  return named !== undefined && (actions.has('run') || isInterpreter) && takesText
    ? `runs what it is given ("${named}")`
    : null;
}

/** Whether it takes a database statement that may write as well as read. */
export function runsAnyStatement(tool: Profile, context: Context): boolean {
  if (!context.isAbout('database') || !reads(tool) || headline(tool, 'query') === undefined) return false;
  if (tool.hasSchema && topLevelText(tool, 'statement') === undefined) return false;
  if ((headline(tool, 'readOnly') ?? mention(tool.details, 'readOnly')) !== undefined) return false;
  const executesSql = tool.actions.has('run') && tool.nameWords.includes('sql');
  return executesSql || headline(tool, 'unrestricted') !== undefined || tool.annotations.destructiveHint === true;
}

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

/** Whether it calls whichever tool it is told to. */
export function dispatches(tool: Profile): boolean {
  const { actions, parameters } = tool;
  const calls = actions.has('run') || tool.nameWords.includes('use');
  const namesTool = mention(tool.name, 'tool') !== undefined;
  if (!tool.hasSchema) return calls && namesTool && tool.nameWords.length === 2;
  const takesInput = parameters.some(({ kinds, isTopLevel }) => isTopLevel && kinds.includes('toolInput'));
  const takesName =
    topLevelText(tool, 'toolName') ?? (namesTool ? parameters.find(({ path }) => path === 'name') : undefined);
  return (calls || actions.size === 0) && takesInput && takesName !== undefined;
}

export function topLevelText(tool: Profile, kind: ParameterKind): Parameter | undefined {
  const parameter = textParameter(tool, kind);
  return parameter?.isTopLevel ? parameter : undefined;
}
