import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { addMember, checkDepth, createNode, type Node, type Parsed, SyntaxFault } from './node.js';

export function parseJson(text: string): Parsed {
  const parsed: Parsed = { root: null, duplicates: [], liberties: [] };
  const errors: ParseError[] = [];
  let tree = parseTree(text, errors, { disallowComments: true, allowEmptyContent: true });
  if (errors.length > 0) {
    const comment = errors.find(({ error }) => printParseErrorCode(error) === 'InvalidCommentToken');
    if (comment) parsed.liberties.push({ kind: 'comment', offset: comment.offset });
    const faults: ParseError[] = [];
    tree = parseTree(text, faults, { allowTrailingComma: true, allowEmptyContent: true });
    if (faults[0]) throw new SyntaxFault(describe(faults[0]), faults[0].offset);
    const commas: ParseError[] = [];
    parseTree(text, commas, { allowEmptyContent: true });
    const [afterComma] = commas;
    if (afterComma) parsed.liberties.push({ kind: 'trailing comma', offset: text.lastIndexOf(',', afterComma.offset) });
  }
  return { ...parsed, root: tree ? convert(tree, parsed.duplicates, 0) : null };
}

function describe({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}

function convert(source: JsonNode, duplicates: Parsed['duplicates'], depth: number): Node {
  checkDepth(depth, source.offset);
  const kind = source.type === 'object' ? 'map' : source.type === 'array' ? 'list' : 'scalar';
  const node = createNode(kind, source.offset, source.offset + source.length, true, source.value ?? null);
  for (const [index, child] of (source.children ?? []).entries()) {
    if (kind === 'list') {
      node.children.set(String(index), convert(child, duplicates, depth + 1));
      continue;
    }
    const [key, value] = child.children as [JsonNode, JsonNode];
    const span = { start: key.offset, end: key.offset + key.length };
    addMember(node, key.value, span, convert(value, duplicates, depth + 1), duplicates);
  }
  return node;
}
