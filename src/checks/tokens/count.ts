import type { Item } from '../../model/catalog.js';
import { canonicalJson, isObject, type Json } from '../../model/json.js';
import type { Encoding, TokenCount } from '../../model/tokens.js';

export interface Tokenizer {
  count(text: string): number;
}

const RANKS = {
  o200k_base: () => import('js-tiktoken/ranks/o200k_base'),
  cl100k_base: () => import('js-tiktoken/ranks/cl100k_base'),
};

// js-tiktoken is quadratic in the length of a piece, so a longer one is counted in slices.
const LONGEST_PIECE = 64;
const SLICES = /.{1,16}/gsu;
// The splitting pattern runs out of stack on a word of millions of letters.
const LONGEST_TEXT = 1_000_000;
const MEMO_LIMIT = 500_000;
const MODEL_KEYS = ['name', 'description', 'inputSchema'];

const loaded = new Map<Encoding, Promise<Tokenizer>>();

/** Takes about a second, once for each encoding. */
export function loadTokenizer(encoding: Encoding): Promise<Tokenizer> {
  const tokenizer = loaded.get(encoding) ?? createTokenizer(encoding);
  loaded.set(encoding, tokenizer);
  return tokenizer;
}

async function createTokenizer(encoding: Encoding): Promise<Tokenizer> {
  const [{ Tiktoken }, { default: ranks }] = await Promise.all([import('js-tiktoken/lite'), RANKS[encoding]()]);
  // No token spans two pieces, and catalogs repeat their pieces: split here, and merge each distinct piece once.
  const pieces = new RegExp(ranks.pat_str, 'gu');
  const encoder = new Tiktoken({ ...ranks, pat_str: '[^]+' });
  const memo = new Map<string, number>();

  function countPiece(piece: string): number {
    if (piece.length > LONGEST_PIECE) return countMatches(piece, SLICES);
    let tokens = memo.get(piece);
    if (tokens === undefined) {
      // The empty lists make `<|endoftext|>` ordinary text.
      tokens = encoder.encode(piece, [], []).length;
      if (memo.size >= MEMO_LIMIT) memo.clear();
      memo.set(piece, tokens);
    }
    return tokens;
  }

  function countMatches(text: string, pattern: RegExp): number {
    let sum = 0;
    for (const piece of text.match(pattern) ?? []) sum += countPiece(piece);
    return sum;
  }

  function count(text: string): number {
    let sum = 0;
    for (let at = 0; at < text.length; at += LONGEST_TEXT)
      sum += countMatches(text.slice(at, at + LONGEST_TEXT), pieces);
    return sum;
  }

  return { count };
}

export function countJson(tokenizer: Tokenizer, value: Json): number {
  return tokenizer.count(canonicalJson(value));
}

export function countTool(tokenizer: Tokenizer, { value }: Item): TokenCount {
  const wire = countJson(tokenizer, value);
  if (!isObject(value) || Object.keys(value).every((key) => MODEL_KEYS.includes(key))) return { wire, model: wire };
  const forModel = Object.fromEntries(Object.entries(value).filter(([key]) => MODEL_KEYS.includes(key)));
  return { wire, model: countJson(tokenizer, forModel) };
}
