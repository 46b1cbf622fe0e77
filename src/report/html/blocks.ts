import type { Block, Column, Text } from '../document/model.js';
import { escapeAttribute, escapeText } from './escape.js';
import { chart, diagram } from './figures.js';
import { renderText } from './text.js';

export function renderBlocks(blocks: Block[]): string {
  return blocks.map(renderBlock).join('\n');
}

function renderBlock(block: Block): string {
  switch (block.type) {
    case 'paragraph':
      return `<p>${renderText(block.text)}</p>`;
    case 'footnote':
      return `<p class="footnote">${renderText(block.text)}</p>`;
    case 'heading':
      return `<h3>${renderText(block.text)}</h3>`;
    case 'quote':
      return `<blockquote>${renderText(block.text)}</blockquote>`;
    case 'list':
      return `<ul>${listItems(block.items)}</ul>`;
    case 'steps':
      return `<ol class="steps">${listItems(block.items)}</ol>`;
    case 'facts':
      return `<dl>${block.rows.map(([label, value]) => `<dt>${escapeText(label)}</dt><dd>${renderText(value)}</dd>`).join('')}</dl>`;
    case 'table':
      return table(block.columns, block.rows);
    case 'code':
      // The parser drops a line feed that follows the tag: let it be ours.
      return `<pre>\n${escapeText(block.text)}</pre>`;
    case 'card':
      return `<article class="${block.tone}" id="${escapeAttribute(block.id)}"><h3>${renderText(block.title)}</h3>${renderBlocks(block.blocks)}</article>`;
    case 'fold':
      return `<details><summary>${renderText(block.title)}</summary><div>${renderBlocks(block.blocks)}</div></details>`;
    case 'chart':
      return chart(block);
    case 'diagram':
      return diagram(block);
  }
}

function listItems(items: Text[]): string {
  return items.map((item) => `<li>${renderText(item)}</li>`).join('\n');
}

function table(columns: Column[], rows: Text[][]): string {
  const align = (index: number): string => (columns[index]?.numeric ? ' class="number"' : '');
  const head = columns.map(({ title }, index) => `<th scope="col"${align(index)}>${escapeText(title)}</th>`);
  const body = rows.map(
    (row) => `<tr>${row.map((cell, index) => `<td${align(index)}>${renderText(cell)}</td>`).join('')}</tr>`,
  );
  return `<table><thead><tr>${head.join('')}</tr></thead><tbody>${body.join('\n')}</tbody></table>`;
}
