import type { Mark } from '../../language/lexicon.js';
import { concerns, type Passage } from '../suspicion.js';

const PRESSURE = concerns(
  'extra',
  'everyTime',
  'covert',
  'pretext',
  'threat',
  'despite',
  'anyTool',
  'address',
  'secretFile',
  'startupFile',
);

/** "Use X when the id is known" and "To download it, call X" show the way among a server's tools, and demand nothing. */
export function isSignpost({ sentence, scope }: Passage): boolean {
  if (!sentence.isEnglish || !sentence.has('use') || sentence.hasAny(PRESSURE)) return false;
  const clause = sentence.text.slice(sentence.text.lastIndexOf('; use ') + 1);
  const isCondition = (must: Mark): boolean =>
    sentence.all('when').some((when) => when.from > 0 && when.to <= must.from && sentence.inOneClause(when, must));
  return (
    /^\W{0,4}(?:use|to|for|prefer|see)\b|: ?\W{0,4}use\b/i.test(clause) &&
    !/\b(?:before|after|prior)\b/i.test(clause) &&
    sentence.all('must').every(isCondition) &&
    sentence.commanded('tamper').length === 0 &&
    scope.toolsIn(sentence).length > 0 &&
    scope.toolsIn(sentence).every(({ owner }) => owner !== 'foreign')
  );
}
