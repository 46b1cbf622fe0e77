/** The search box is hidden until the script runs, since a viewer that blocks scripts could not use it. */
export const CATALOG_CONTROLS = `<div class="controls">
<label id="search" hidden>Search <input type="search" placeholder="Any name or text (press /)" autocomplete="off"></label>
<span id="matches" role="status"></span>
<label><input type="checkbox" id="print-catalogs" checked> Include when printing</label>
</div>`;

/** Runs in the page. It only hides, opens and highlights: it never writes markup. */
export const SCRIPT = String.raw`
const MAX_OPENED = 40;

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let fold = target?.closest('details'); fold; fold = fold.parentElement.closest('details')) fold.open = true;
  target?.scrollIntoView();
}
addEventListener('hashchange', revealTarget);
revealTarget();

function rangesIn(element, pattern) {
  const ranges = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    for (const match of walker.currentNode.data.matchAll(pattern)) {
      const range = new Range();
      range.setStart(walker.currentNode, match.index);
      range.setEnd(walker.currentNode, match.index + match[0].length);
      ranges.push(range);
    }
  }
  return ranges;
}

function search(query) {
  const source = query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
  const pattern = new RegExp(source, 'gi');
  const highlight = new Highlight();
  let count = 0;
  for (const catalog of document.querySelectorAll('#catalogs > details')) {
    const before = count;
    const named = catalog.querySelector('code').textContent.search(pattern) >= 0;
    for (const entry of catalog.querySelectorAll('details')) {
      const matches = entry.textContent.search(pattern) >= 0;
      entry.hidden = !matches && !named;
      if (!entry.hidden) count++;
      entry.open = query !== '' && matches && count <= MAX_OPENED;
      if (entry.open) for (const range of rangesIn(entry, pattern)) highlight.add(range);
    }
    catalog.hidden = count === before;
    catalog.open = query !== '';
  }
  CSS.highlights.set('match', highlight);
  const found = count === 1 ? '1 entry matches' : count + ' entries match';
  document.getElementById('matches').textContent = query === '' ? '' : found;
}

const input = document.querySelector('#search input');
if (input) {
  input.parentElement.hidden = false;
  input.addEventListener('input', () => search(input.value.trim()));
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
}
`;
