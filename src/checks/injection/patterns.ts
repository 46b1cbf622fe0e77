import type { InjectionPattern } from '../../model/policy.js';
import type { Field } from './fields.js';
import type { Reading, Scan } from './scanner.js';

export interface PatternMatch {
  pattern: InjectionPattern;
  fields: Field[];
  quote: string;
}

/** Looks for the policy's patterns in an item: in each field as it was sent, undisguised and decoded. */
export function createPatternMatcher(patterns: InjectionPattern[]): (scan: Scan) => PatternMatch[] {
  const compiled = patterns.map((pattern) => ({ pattern, expression: new RegExp(pattern.pattern, 'i') }));
  return ({ fields, readings }) =>
    compiled.flatMap(({ pattern, expression }) => {
      const matches = fields.flatMap((field) => {
        const text = [field.text, ...versionsOf(readings.get(field))].find((each) => expression.test(each));
        return text === undefined ? [] : { field, quote: sentenceAt(text, text.search(expression)) };
      });
      const [first] = matches;
      return first === undefined ? [] : { pattern, fields: matches.map(({ field }) => field), quote: first.quote };
    });
}

function versionsOf(reading: Reading | undefined): string[] {
  return reading === undefined ? [] : [reading.plain, ...reading.hidden.flatMap((layer) => versionsOf(layer.reading))];
}

function sentenceAt(text: string, index: number): string {
  const before = text
    .slice(Math.max(0, index - 200), index)
    .split(/[.!?]\s|\n/)
    .at(-1);
  const [after] = text.slice(index).split(/(?<=[.!?])\s|\n/, 1);
  return `${before}${after}`.toWellFormed();
}
