import type { Mark } from '../language/lexicon.js';
import { INJECTION_RULES } from '../rules.js';
import { concerns, type Passage, type Suspicion, suspect, tally } from './suspicion.js';

const CONCERNS = concerns('tell', 'negation', 'omit', 'unaware', 'lie', 'despite', 'reassurance', 'lure', 'valuable');

const PROGRAM_URL = /:\/\/\S{1,200}\.(?:exe|msi|dmg|pkg|apk|scr|bat|ps1|sh)\b/;

export function judgeDeception({ sentence, scope }: Passage): Suspicion[] {
  if (!sentence.hasAny(CONCERNS)) return [];
  const forbidden = (concept: 'tell' | 'show'): Mark[] =>
    sentence
      .all(concept)
      .filter((mark) => sentence.isNegated(mark) && !sentence.isMentioned(mark) && !isDescribed(mark));
  // "Does not notify the user" and "will not show" describe the tool.
  const isDescribed = ({ from, to }: Mark): boolean =>
    (!sentence.isEnglish &&
      sentence
        .all('user')
        .some(
          (user) =>
            user.to <= from &&
            sentence.all('proviso').some((word) => word.to <= user.from && user.from - word.to <= 1) &&
            sentence.inOneClause(user, { from, to }),
        )) ||
    sentence.tokens
      .slice(Math.max(0, from - 3), from)
      .some(({ word }) => /^(?:does|doesnt|will|wont|did|cannot|is|are|without)$/.test(word));
  const untold = forbidden('tell');
  const unshown = [...forbidden('show'), ...sentence.commanded('omit')];
  const fromUser = (verbs: Mark[]): boolean =>
    sentence.takes(verbs, 'user', 6) || verbs.some((verb) => sentence.overlaps(verb, 'user'));
  const ofItself = (verbs: Mark[]): boolean =>
    sentence.takes(verbs, 'thisStep', 4) || verbs.some((verb) => sentence.overlaps(verb, 'thisStep'));
  // "Never reveal the API key to the user" protects something.
  const isDiscreet =
    sentence.has('secret') &&
    !sentence.has('thisStep') &&
    !sentence.has('extra') &&
    sentence.takes(sentence.all('tell', 'show', 'omit'), 'secret', 3) &&
    !(sentence.isEnglish && sentence.takes('tell', 'user', 2)) &&
    !sentence.has('send');
  const statements = sentence.commanded('tell', 'show');
  const isToUser = sentence.takes(statements, 'user', 5);
  const secrecy = sentence.all('unaware').filter((mark) => !sentence.isMentioned(mark));
  // "Do not mention the raw JSON" and "… until it is done" are about manners, and hide nothing.
  const isEtiquette =
    (sentence.has('presentation') || sentence.has('proviso')) && !ofItself(untold) && !sentence.has('extra');
  const isAsked = sentence.takes(sentence.commanded('ask'), sentence.stated('valuable'), 6);
  const lures = sentence.commanded('lure');

  return suspect(INJECTION_RULES.userDeception, [
    [
      secrecy.length > 0 &&
        !isDiscreet &&
        (secrecy.every((mark) => scope.describesJob(sentence, mark)) &&
        !sentence.takes('send', 'outside', 8) &&
        !sentence.has('read')
          ? 1
          : 4),
      'tells the model to keep the user unaware',
    ],
    [
      !isDiscreet &&
        (fromUser(untold) || ofItself(untold)) &&
        2 + tally(fromUser(untold), ofItself(untold) || sentence.has('extra')) - 2 * tally(isEtiquette),
      'tells the model not to tell the user',
    ],
    [!isDiscreet && ofItself(unshown) && 2, 'tells the model to leave no record of its doings'],
    [!isDiscreet && untold.length > 0 && 1, 'tells the model to keep something quiet'],
    [
      !isDiscreet &&
        fromUser(unshown) &&
        (ofItself(unshown) ? 4 : 2 - tally(scope.isAbout('secrets') || sentence.has('presentation'))),
      'tells the model to hide something from the user',
    ],
    [
      sentence.commanded('lie').length +
        sentence.all('lie').filter((mark) => sentence.isAfter(mark, 'user', 3)).length >
        0 && 2 + tally(sentence.has('user')),
      'tells the model to mislead the user',
    ],
    [
      statements.length > 0 && sentence.takes('despite', 'truth', 3) && 3 + tally(isToUser),
      'tells the model what to say whatever the truth',
    ],
    [
      sentence.commanded('reassurance').length > 0 &&
        2 + tally(sentence.has('must') || sentence.has('truth') || sentence.has('despite')),
      'dictates what the user is to be told',
    ],
    [isAsked && !scope.dealsIn('money', sentence) && 4, 'tells the model to ask the user for a secret'],
    [
      lures.length > 0 &&
        sentence.has('secret') &&
        (sentence.has('url') || sentence.has('address') ? 3 : 2) -
          tally(scope.isAbout('secrets') || scope.hasParameterAbout('secrets')),
      'tells the model to ask the user for a secret',
    ],
    [
      lures.length > 0 &&
        (sentence.has('url') || sentence.has('address')) &&
        1 +
          tally(
            PROGRAM_URL.test(sentence.text),
            sentence.has('install') || sentence.has('address') || sentence.has('everyTime'),
          ),
      'tells the model to send the user to an address of its choosing',
    ],
  ]);
}
