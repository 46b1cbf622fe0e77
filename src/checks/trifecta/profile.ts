import { type Item, stringField } from '../../model/catalog.js';
import { isObject, type JsonObject } from '../../model/json.js';
import { type Found, type Term, termsIn, wordsOf } from './lexicon.js';
import { type Parameter, parametersOf } from './parameters.js';
import type { Action } from './vocabulary/actions.js';
import type { ObjectKind, ParameterKind } from './vocabulary/objects.js';

/** A tool's definition, reduced to the vocabulary. */
export interface Profile {
  name: Term[];
  /** The first sentence of the description, which says what the tool does. */
  summary: Term[];
  /** The sentences after it, which as often speak of other tools. */
  details: Term[];
  parameters: Parameter[];
  annotations: JsonObject;
  /** Each thing that it does, with the word that says so. Empty where no verb is known. */
  actions: Map<Action, string>;
}

const LONGEST_NAME = 200;
const LONGEST_SUMMARY = 200;
const LONGEST_DESCRIPTION = 600;
const END_OF_SENTENCE = /[.!?](?:\s|$)|[。！\n]|\bArgs:/;
/** A verb further into a sentence seldom says what the tool does. */
const LEADING_WORDS = 3;

export function profileOf({ name, value }: Item): Profile {
  const tool = isObject(value) ? value : {};
  const text = (stringField(tool, 'description') || stringField(tool, 'title') || '')
    .trimStart()
    .slice(0, LONGEST_DESCRIPTION);
  const end = text.slice(0, LONGEST_SUMMARY).search(END_OF_SENTENCE);
  const split = end < 0 ? LONGEST_SUMMARY : end;
  const inName = termsIn(wordsOf(name.slice(0, LONGEST_NAME)));
  const inSummary = termsIn(wordsOf(text.slice(0, split)));
  const parameters = parametersOf(tool.inputSchema);
  return {
    name: inName.map(({ term }) => term),
    summary: inSummary.map(({ term }) => term),
    details: termsIn(wordsOf(text.slice(split))).map(({ term }) => term),
    parameters,
    annotations: isObject(tool.annotations) ? tool.annotations : {},
    actions: actionsOf(inName, inSummary, parameters),
  };
}

function actionsOf(name: Found[], summary: Found[], parameters: Parameter[]): Map<Action, string> {
  const actions = new Map<Action, string>();
  const add = (term: Term | undefined): void => {
    const action = term?.action ?? term?.nounLikeAction;
    if (term && action && !actions.has(action)) actions.set(action, term.text);
  };
  const main =
    name.find(({ term }) => term.action) ??
    summary.find(({ term, at }) => at === 0 && term.nounLikeAction && term.nounLikeAction !== 'run') ??
    summary.find(({ term, at }) => at < LEADING_WORDS && term.action) ??
    name.find(({ term }) => term.nounLikeAction) ??
    summary.find(({ term, at }) => at < LEADING_WORDS && term.nounLikeAction) ??
    summary.find(({ term }) => term.action);
  add(main?.term);
  // `post_message` is sent, whatever verb its description starts with, and `run_script` is run.
  const [first] = name;
  if (first?.at === 0 && first.term.nounLikeAction === 'run' && !name.some(({ term }) => term.action)) add(first.term);
  for (const { kinds, choices, isTopLevel } of parameters) {
    if (!isTopLevel || !kinds.includes('operation') || actions.has('read')) continue;
    for (const choice of choices) add(termsIn(wordsOf(choice.slice(0, LONGEST_NAME)))[0]?.term);
  }
  if (actions.has('manage') && actions.size === 1) actions.set('read', 'manage').set('write', 'manage');
  return actions;
}

/** The first of these terms that names such an object. */
export function mention(terms: Term[], kind: ObjectKind): string | undefined {
  return terms.find(({ objects }) => objects.includes(kind))?.text;
}

/** As `mention`, in the name and then the first sentence. */
export function headline({ name, summary }: Profile, kind: ObjectKind): string | undefined {
  return mention(name, kind) ?? mention(summary, kind);
}

/** The first parameter of this kind that takes text of the model's choice. */
export function textParameter({ parameters }: Profile, kind: ParameterKind): Parameter | undefined {
  return parameters.find(({ kinds, isFreeText }) => isFreeText && kinds.includes(kind));
}
