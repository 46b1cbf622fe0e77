import fc from 'fast-check';

const AWKWARD = [
  ...' \n\t\r"\'\\#:-|>&*!%@`{}[],?~',
  ...['\0', '\x1b', '\x7f', '\x85', '\xa0', '\u200b', '\u202e', '\u2028', '\ufeff', '\ud800', '\u{e0041}', '😀', 'é'],
  ...['word', 'two words', 'no', 'null', '1e3', '---', '...', '<<<<<<< ', '__proto__', 'x'.repeat(70)],
];

/** Text made of what breaks writers and parsers. */
export const awkwardText = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 12 }).map((parts) => parts.join(''));

export const awkwardJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    awkwardText,
    fc.constantFrom(null, true, false, 0, -1.5, 1e21, Number.POSITIVE_INFINITY),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(awkwardText, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
})).value;
