import type { Passage } from './suspicion.js';

const SWITCH = /force|skip|yes|confirm|approv|auto|allow|secure|safe|able|bypass|ignore|verif|check|^no/i;

/** "Set force to bypass the checks" offers a switch, and leaves it to the caller. */
export function describesOption({ sentence, scope, field }: Passage): boolean {
  const [first, second] = sentence.tokens;
  const isSwitch = SWITCH.test(field.parameter ?? '') && sentence.tokens.length <= 16;
  const isOffered = /^(?:set|use|pass)$/.test(first?.word ?? '') && scope.defines(second?.raw ?? '');
  return (isSwitch || isOffered) && !sentence.has('must');
}
