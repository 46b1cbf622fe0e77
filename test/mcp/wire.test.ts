import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt } from '../../src/mcp/excerpt.js';
import { LimitError } from '../../src/mcp/limits.js';
import { splitLines } from '../../src/mcp/lines.js';
import { parseMessages } from '../../src/mcp/message.js';

const awkward = fc.string({ unit: fc.constantFrom(...'"\\{}[]:, a\n😀') });
const value = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.dictionary(awkward, fc.array(awkward)));

test('lines are the same wherever the chunks are cut', () => {
  const line = fc.string({ unit: 'grapheme' });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 20 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const seen = [];
      const take = splitLines((text) => seen.push(text));
      for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
      expect(seen).toEqual(lines);
    }),
  );
});

test('a well-formed message parses to itself, with no duplicate', () => {
  fc.assert(
    fc.property(value, fc.nat(2), (result, indent) => {
      const text = JSON.stringify({ id: 1, result }, null, indent);
      expect(parseMessages(text)).toEqual({ text, messages: [JSON.parse(text)], duplicates: [] });
    }),
  );
});

test('a repeated key is found however it is spelled, unless both values are the same', () => {
  fc.assert(
    fc.property(awkward, value, value, (key, a, b) => {
      const [first, second] = [JSON.stringify(a), JSON.stringify(b)];
      const escaped = key.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
      const text = `{"id":1,"result":[{${JSON.stringify(key)}: ${first} , "other":0, "${escaped}":${second}}]}`;
      expect(parseMessages(text).duplicates).toEqual(first === second ? [] : [{ key, dropped: first }]);
    }),
  );
});

test('any text is a message or noise, and never a crash', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(parseMessages(`{${text}`)).toBeNull();
    }),
  );
  expect(parseMessages('{"method":"GET","status":200}')).toBeNull();
  expect(parseMessages('[{"id":1,"result":{}},{"jsonrpc":"2.0","method":"ping"}]').messages).toHaveLength(2);
});

test('nesting is refused just past the limit, and brackets in a string do not count', () => {
  const nested = (levels) => `{"id":1,"result":${'['.repeat(levels - 1)}"${'['.repeat(200)}"${']'.repeat(levels - 1)}}`;
  expect(parseMessages(nested(128))).not.toBeNull();
  expect(() => parseMessages(nested(129))).toThrow(LimitError);
});

test('an excerpt holds whole lines only', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1500), { minLength: 1, maxLength: 30 }), (lengths) => {
      const lines = lengths.map((length) => `<${'x'.repeat(length)}>`);
      for (const line of excerpt(lines.join('\n')).split('\n')) expect(line).toMatch(/^(?:<x*>|\(a line of .*\))$/);
    }),
  );
});
