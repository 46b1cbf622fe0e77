import { isObject, type Json, type JsonObject } from '../model/json.js';
import { LIMITS, LimitError } from './limits.js';

/** A key that one object gives two values. `JSON.parse` keeps the last; other parsers keep the first. */
export interface DuplicateKey {
  key: string;
  /** The value that we did not keep, as JSON text. */
  dropped: string;
}

export interface Parsed {
  /** As it came. */
  text: string;
  /** More than one for a batch. */
  messages: JsonObject[];
  duplicates: DuplicateKey[];
}

/** Reads one line, event or body leniently. Null if it is not JSON-RPC; throws a `LimitError` if it nests too deeply. */
export function parseMessages(text: string): Parsed | null {
  if (!/^\s*(?:\[\s*)?\{/.test(text)) return null;
  let duplicates: DuplicateKey[];
  let value: Json;
  try {
    duplicates = inspect(text);
    value = JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
  const messages = (Array.isArray(value) ? value : [value]).filter(isMessage);
  return messages.length === 0 ? null : { text, messages, duplicates };
}

function isMessage(value: Json): value is JsonObject {
  if (!isObject(value)) return false;
  if (typeof value.method === 'string') return 'jsonrpc' in value;
  return ('id' in value || 'jsonrpc' in value) && ('result' in value || 'error' in value);
}

/** Whether `message` answers the request with this id. Some servers echo a number as a string. */
export function answers(message: JsonObject, id: Json | undefined): boolean {
  return message.method === undefined && idKey(message.id) === idKey(id);
}

export function idKey(id: Json | undefined): string | null {
  return typeof id === 'string' || typeof id === 'number' ? String(id) : null;
}

interface OpenObject {
  values: Map<string, string>;
  key: string | null;
  valueStart: number;
}

const MAX_DUPLICATES = 20;

/** One pass for what `JSON.parse` does not tell: the depth, before anything recurses into it, and repeated keys. */
function inspect(text: string): DuplicateKey[] {
  const duplicates: DuplicateKey[] = [];
  // Null stands for an array.
  const open: (OpenObject | null)[] = [];
  const endMember = (object: OpenObject | null | undefined, end: number): void => {
    if (!object || object.key === null) return;
    const value = text.slice(object.valueStart, end).trim();
    const dropped = object.values.get(object.key);
    if (dropped !== undefined && dropped !== value && duplicates.length < MAX_DUPLICATES) {
      duplicates.push({ key: object.key, dropped });
    }
    object.values.set(object.key, value);
    object.key = null;
  };
  let stringStart = 0;
  let stringEnd = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      stringStart = at;
      at = closingQuote(text, at);
      stringEnd = at;
    } else if (character === ':') {
      const object = open.at(-1);
      if (!object || object.key !== null) throw new SyntaxError('misplaced colon');
      const key = text.slice(stringStart + 1, stringEnd);
      object.key = key.includes('\\') ? JSON.parse(`"${key}"`) : key;
      object.valueStart = at + 1;
      stringStart = stringEnd;
    } else if (character === ',') {
      endMember(open.at(-1), at);
    } else if (character === '}' || character === ']') {
      endMember(open.pop(), at);
    } else if (character === '{' || character === '[') {
      open.push(character === '{' ? { values: new Map(), key: null, valueStart: 0 } : null);
      if (open.length > LIMITS.depth) {
        throw new LimitError(`a message is nested deeper than the limit of ${LIMITS.depth} levels`);
      }
    }
  }
  return duplicates;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}
