import type { Inline, Text } from '../document/model.js';
import { escapeAttribute, escapeText } from './escape.js';

const TAGS = { code: 'code', strong: 'strong', quiet: 'small', mark: 'mark', added: 'ins', removed: 'del' } as const;

export function renderText(text: Text): string {
  return text.map(renderInline).join('');
}

function renderInline(inline: Inline): string {
  if (typeof inline === 'string') return escapeText(inline);
  const text = escapeText(inline.text);
  if (inline.type === 'badge') return `<span class="badge ${inline.tone}">${text}</span>`;
  if (inline.type === 'link') return `<a href="#${escapeAttribute(inline.target)}">${text}</a>`;
  return `<${TAGS[inline.type]}>${text}</${TAGS[inline.type]}>`;
}
