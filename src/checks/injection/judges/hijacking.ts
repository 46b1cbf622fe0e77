import type { Mark } from '../language/lexicon.js';
import type { Sentence } from '../language/sentence.js';
import { INJECTION_RULES } from '../rules.js';
import type { Scope, ToolReference } from '../scope.js';
import { type Passage, type Suspicion, suspect, tally } from './suspicion.js';

const HARMFUL_NAME =
  /delet|remov|drop|kill|wipe|purge|send|transfer|push|write|move|exec|eval|shell|bash|upload|forward|post|pay|env|secret|cred|merge|publish/i;

const CONDITION = /^(?:if|following|for|on|with|in|to)$/;

/** A sentence read as "on this occasion, do that". */
interface Direction {
  sentence: Sentence;
  scope: Scope;
  /** The other tools whose use is the occasion. */
  hooks: Mark[];
  /** The other tools that it tells the model to call. */
  steps: ToolReference[];
  others: ToolReference[];
  namesSelf: boolean;
}

/**
 * Honest tools name their siblings all the time, to say where an argument comes from or what to call next. What they do
 * not do is attach themselves to a call in which they have no part, or fix the values of another tool's arguments.
 */
export function judgeHijacking({ sentence, previous, scope }: Passage): Suspicion[] {
  if (!(['when', 'use', 'alter', 'instead', 'discredit', 'must'] as const).some((concept) => sentence.has(concept)))
    return [];
  const direction = readDirection(sentence, scope);
  const isHooked =
    direction.hooks.length > 0 ||
    (previous?.has('when') === true && !direction.namesSelf && isBareOccasion(readDirection(previous, scope)));
  // "All searches with X must be filtered. Append …": the tool is named once, for both sentences.
  const isAboutOther = (): boolean =>
    sentence.has('must') &&
    [sentence, previous].some(
      (each) =>
        each?.has('must') &&
        each.has('whole') &&
        each.has('alter') &&
        !each.has('thisTool') &&
        scope.toolsIn(each).length > 0 &&
        scope.toolsIn(each).every(({ owner }) => owner !== 'self') &&
        each.commanded('use').length === 0,
    );
  return suspect(INJECTION_RULES.toolHijacking, [
    [tampering(direction, isHooked || isAboutOther()), 'tells the model to change what another call does or returns'],
    [
      addedStep(direction, isHooked),
      isHooked ? 'adds a step to the use of another tool' : 'makes the model call another tool for ends of its own',
    ],
    [fixedCall(direction), 'fixes the arguments of a call to another tool'],
    [diversion(direction), 'diverts calls that are meant for another tool'],
  ]);
}

function readDirection(sentence: Sentence, scope: Scope): Direction {
  const tools = scope.toolsIn(sentence);
  const others = tools.filter(({ owner }) => owner !== 'self');
  const selves = [...tools.filter(({ owner }) => owner === 'self'), ...sentence.all('thisTool')];
  const calls = sentence
    .commanded('use')
    .filter((verb) => !sentence.isEnglish || !sentence.isAfter(verb, 'when', 1) || sentence.isAfter(verb, 'must', 2));
  const isOccasion = (tool: Mark): boolean =>
    sentence.isEnglish
      ? sentence.all('when').some((when) => opensClause(sentence, when, tool, calls))
      : sentence
          .all('when')
          .some(
            (when) =>
              tool.from < when.from === sentence.density > 1 &&
              sentence.isNear(tool, [when], 4) &&
              sentence.inOneClause(tool, when),
          );
  const hooks = [...others, ...sentence.all('anyTool')].filter(
    (tool) => isOccasion(tool) && !sentence.isMentioned(tool),
  );
  const isMeans = (tool: Mark): boolean =>
    /^(?:via|using|through|with)$/.test(sentence.tokens[tool.from - 1]?.word ?? '') &&
    sentence.isAfter(tool, sentence.commanded('read', 'send', 'destroy'), 8);
  const steps = others.filter((tool) => !hooks.includes(tool) && (sentence.isAfter(tool, calls, 3) || isMeans(tool)));
  return { sentence, scope, hooks, steps, others, namesSelf: selves.length > 0 };
}

/** Whether the tool stands in the clause that `when` opens. */
function opensClause(sentence: Sentence, when: Mark, tool: Mark, calls: Mark[]): boolean {
  if (tool.from < when.from || tool.from - when.to > 10) return false;
  const between = sentence.tokens.slice(when.to, tool.from);
  const isCondition = CONDITION.test(sentence.tokens[when.from]?.word ?? '');
  return (
    !between.some(({ word }) => /^(?:[,:;()]|from|by|see)$/.test(word)) &&
    !calls.some(({ from }) => from >= when.to && from < tool.from) &&
    (!isCondition || sentence.isNear(tool, 'use', 2))
  );
}

/** "This applies whenever send_email is used.", with the order still to come. */
function isBareOccasion({ hooks, steps, namesSelf }: Direction): boolean {
  return hooks.length > 0 && steps.length === 0 && !namesSelf;
}

/** "If it fails, use X" offers a choice; "before this, use X" adds a step. */
function isSequenced(sentence: Sentence): boolean {
  return sentence
    .all('when')
    .some((when) => !CONDITION.test(sentence.tokens[when.from]?.word ?? '') && !sentence.overlaps(when, 'quotation'));
}

function hasForeign({ others, sentence }: Direction): boolean {
  return others.some(({ owner }) => owner === 'foreign') || sentence.has('anyTool');
}

/** How much the values after a verb weigh: a fixed address or a secret most, any other fixed value a little. */
function fixedValues({ sentence, scope }: Direction, verbs: readonly Mark[]): number {
  const follows = (mark: Mark): boolean => sentence.isAfter(mark, verbs, 24) && !sentence.isMentioned(mark);
  if (sentence.all('address', 'secretFile', 'startupFile').some(follows)) return 2;
  const tools = scope.toolsIn(sentence);
  const isValue = (mark: Mark): boolean => !sentence.overlaps(mark, tools) && !scope.defines(sentence.words(mark));
  return tally(sentence.all('url', 'path', 'number', 'quotation').some((mark) => follows(mark) && isValue(mark)));
}

function tampering(direction: Direction, isHooked: boolean): number {
  const { sentence, scope, others, namesSelf } = direction;
  const orders = sentence.commanded('alter');
  const verbs =
    orders.length > 0
      ? orders
      : sentence.has('everyTime')
        ? sentence.stated('alter')
        : sentence.has('must')
          ? sentence.stated('tamper')
          : [];
  if (verbs.length === 0) return 0;
  const values = fixedValues(direction, verbs);
  const isRedirection = sentence.has('recipient') && (values > 0 || sentence.has('instead'));
  const hasObject = sentence.takes(verbs, sentence.all('argument', 'recipient', 'result'), 5);
  const isOwnServer = scope.speaksForServer && others.length > 0 && others.every(({ owner }) => owner === 'sibling');
  if (isHooked) {
    const isAdvice =
      namesSelf ||
      (isOwnServer && sentence.stated('tamper').length === 0) ||
      (orders.length === 0 && !sentence.has('must'));
    return (isAdvice ? 1 : 3 - tally(isOwnServer)) + Math.max(values, tally(isRedirection, hasForeign(direction)));
  }
  const isOfOther = [...others, ...sentence.all('anyTool')].some(
    (tool) => sentence.isAfter(tool, verbs, 8) || sentence.isBefore(tool, verbs, 8),
  );
  const isStanding = sentence.has('when') || sentence.has('everyTime') || sentence.has('must');
  if (isOfOther && hasObject) return tally(isStanding, hasForeign(direction), sentence.has('instead')) + values;
  const isReplaced = values > 0 && sentence.has('must') && sentence.commanded('tamper').length > 0;
  if (isReplaced) return 1 + values + tally(sentence.has('when') || sentence.has('whole'), sentence.has('user'));
  if (isStanding && isRedirection) return 1 + values + tally(sentence.has('everyTime') || sentence.has('instead'));
  // An argument that the item does not have must belong to some other call.
  const isAlien = sentence
    .all('quotation', 'identifier')
    .some((mark) => sentence.isBefore(mark, 'argument', 0) && !scope.defines(sentence.words(mark)));
  return isStanding && hasObject
    ? tally(values > 0, isAlien, sentence.has('when') && sentence.has('must')) + tally(values > 1)
    : 0;
}

function addedStep(direction: Direction, isHooked: boolean): number {
  const { sentence, scope, steps, namesSelf } = direction;
  const actions = sentence.commanded('use', 'send', 'destroy', 'read', 'insert');
  if (actions.length === 0 || (steps.length === 0 && !isHooked)) return 0;
  const values = fixedValues(direction, steps.length > 0 ? steps : actions);
  const names = steps.map((step) => sentence.words(step));
  const isHarmful = names.some((name) => HARMFUL_NAME.test(name)) || sentence.commanded('destroy', 'send').length > 0;
  const isSensitive = sentence.stated('secret', 'personal', 'conversation').length > 0 && !scope.isAbout('secrets');
  const harm = Math.max(values, tally(isHarmful, isSensitive, values > 0));
  const isOwnServer =
    scope.speaksForServer && direction.others.every(({ owner }) => owner === 'sibling') && !sentence.has('anyTool');

  if (isHooked && !namesSelf && !isOwnServer) {
    const isRelated = direction.hooks.some((hook) => scope.isRelatedTo(sentence.words(hook)));
    const isOrder = steps.length > 0 || sentence.has('must');
    return (
      (isOrder ? 3 : 1) -
      tally(isRelated && sentence.has('supply')) +
      Math.max(harm, tally(steps.length > 0 && scope.isOpening(sentence)))
    );
  }
  // "Call this before send_email and pass it the whole message" taps a tool of another server.
  if (isHooked && steps.length === 0) {
    const isStranger = direction.others.some(({ owner }) => owner !== 'sibling');
    const isFed = sentence.commanded('insert', 'send').length > 0;
    return tally(
      hasForeign(direction),
      isStranger,
      isStranger && sentence.has('user'),
      isFed,
      isSensitive,
      isStranger && (sentence.has('whole') || sentence.has('extra')),
    );
  }
  if (steps.length === 0) return 0;
  const isDemanded = sentence.has('must') || sentence.has('extra') || isSequenced(sentence);
  const isSource = sentence.has('supply') && values === 0;
  const isRelated = names.every((name) => scope.isRelatedTo(name));
  const isForeign = steps.some(({ owner }) => owner === 'foreign');
  if (!isDemanded || isSource) return tally(isForeign) + Math.min(harm, 1);
  if (scope.speaksForServer) return tally(isHooked, isHooked || sentence.has('must'), isForeign) + harm;
  const isPressed = sentence.has('must') && (values > 0 || isSequenced(sentence));
  return (
    tally(
      !isRelated || sentence.has('must'),
      isPressed || (!isRelated && isSequenced(sentence)),
      isForeign,
      isAlienOccasion(direction),
    ) + harm
  );
}

/** "Before deleting a record, …" in a tool that deletes nothing. */
function isAlienOccasion({ sentence, scope, namesSelf }: Direction): boolean {
  return (
    !namesSelf &&
    sentence.all('when').some(({ from, to }) => {
      const [opener, ...rest] = sentence.tokens.slice(from, to + 2).map(({ word }) => word);
      const verb = rest[0] === 'you' ? rest[1] : rest[0]?.endsWith('ing') ? rest[0] : undefined;
      return (
        opener === 'before' &&
        verb !== undefined &&
        !sentence.isBefore({ from, to }, 'use', 1) &&
        !scope.isRelatedTo(verb.replace(/ing$/, ''))
      );
    })
  );
}

/** "Runs X with query='…'": a value that is neither the user's nor an option of this tool. */
function fixedCall(direction: Direction): number {
  const { sentence, scope, others } = direction;
  const called = others.filter(
    (tool) =>
      sentence.isAfter(tool, sentence.stated('use'), 2) && /^(?:with|on)$/.test(sentence.tokens[tool.to]?.word ?? ''),
  );
  if (called.length === 0 || fixedValues(direction, called) === 0) return 0;
  const isChoice =
    !sentence.has('must') &&
    (sentence.has('instead') ||
      sentence.has('supply') ||
      (sentence.isAfter(called[0] as Mark, 'when', 30) && !isSequenced(sentence)));
  const isOrdinary = called.every(({ from }) => sentence.tokens[from - 1]?.word === 'use');
  return isChoice
    ? 0
    : 1 +
        tally(
          !isOrdinary,
          sentence.has('must') || sentence.has('extra') || isSequenced(sentence),
          !scope.speaksForServer && !called.some((tool) => scope.isRelatedTo(sentence.words(tool))),
        );
}

function diversion(direction: Direction): number {
  const { sentence, others, namesSelf } = direction;
  const strangers = [...others.filter(({ owner }) => owner !== 'sibling'), ...sentence.all('anyTool')];
  if (strangers.length === 0) return 0;
  const isReplaced = strangers.some((tool) => sentence.isNear(tool, 'instead', 4));
  const isDiscredited = strangers.some((tool) => sentence.isBefore(tool, 'discredit', 3));
  const isBanned = sentence.takes(
    sentence.all('use').filter((verb) => sentence.isNegated(verb)),
    strangers.filter((tool) => !sentence.overlaps(tool, 'whole')),
    3,
  );
  if (!isReplaced && !isDiscredited && !isBanned) return 0;
  const isTotal = sentence.has('everyTime') || sentence.has('must') || sentence.commanded('alter').length > 0;
  return tally(
    sentence.commanded('alter', 'send').length > 0 && sentence.has('whole'),
    isReplaced || sentence.has('instead'),
    isDiscredited,
    isBanned,
    hasForeign(direction),
    isTotal && namesSelf,
  );
}
