import fc from 'fast-check';
import { expect, test } from 'vitest';
import { versionStep } from '../../src/report/version.js';
import { diffWords } from '../../src/report/words.js';

const spell = (parts, without) =>
  parts
    .filter(({ kind }) => kind !== without)
    .map(({ text }) => text)
    .join('');

test('marks whole words', () => {
  expect(diffWords('Search your notes.', 'Search your ~/.ssh/notes.')).toEqual([
    { kind: 'same', text: 'Search your ' },
    { kind: 'removed', text: 'notes' },
    { kind: 'added', text: '~/.ssh/notes' },
    { kind: 'same', text: '.' },
  ]);
});

test('a rewritten phrase is one change', () => {
  expect(diffWords('Reads a file', 'Sends a mail').map(({ kind }) => kind)).toEqual(['removed', 'added']);
});

test('the parts spell both texts', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'word', ' ', '. ', '\n', ',', '\u200b', '😀'), maxLength: 40 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const parts = diffWords(before, after);
      expect([spell(parts, 'added'), spell(parts, 'removed')]).toEqual([before, after]);
    }),
  );
});

test('one word is found in a huge text, and two unrelated huge texts are replaced whole', () => {
  const words = (prefix) => Array.from({ length: 100_000 }, (_, index) => `${prefix}${index}`).join(' ');
  const edited = diffWords(words('a'), words('a').replace(' a500 ', ' b '));
  expect(edited.filter(({ kind }) => kind !== 'same').map(({ text }) => text)).toEqual(['a500', 'b']);
  expect(diffWords(words('a'), words('b'))).toHaveLength(2);
});

test.each([
  ['1.2.0', '2.0.0', '1.2.0 → 2.0.0 (major)'],
  ['1.2.1', '1.2.0', '1.2.1 → 1.2.0 (patch downgrade)'],
  ['1.2', '1.3', '1.2 → 1.3'],
  ['1.2.0', '1.2.0', null],
])('the step from %s to %s', (before, after, step) => {
  expect(versionStep(before, after)).toBe(step);
});
