import { button, create, note, scroller } from '../page/dom.js';
import { counted, figure } from '../page/format.js';
import type { Pair } from './corpus.js';

const PAGE = 12;

/** The indices of the pairs that hold all of these words. A number finds its line first. */
function search(pairs: readonly Pair[], query: string): number[] {
  const words = query.normalize().toLowerCase().match(/\S+/g) ?? [];
  const indices = [...pairs.keys()];
  if (words.length === 0) return indices;
  const onLine = indices.filter((i) => String(pairs[i].line) === query.trim().replaceAll(',', ''));
  const holding = indices.filter((i) => {
    const text = pairs[i].sides.join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return [...new Set([...onLine, ...holding])];
}

/** Shows any of the pairs, a page at a time. `gridOf` draws the pair at an index. */
export function pairFinder(
  pairs: readonly Pair[],
  gridOf: (index: number) => HTMLElement,
): HTMLElement[] {
  let found = search(pairs, '');
  let first = 0;
  const query = create('input', { id: 'find', type: 'search' });
  const grids = create('div', { id: 'grids' });
  const count = create('p', { id: 'found', className: 'note', role: 'status' });
  const previous = button('Previous', () => showFrom(first - PAGE));
  const next = button('Next', () => showFrom(first + PAGE));

  function figureOf(index: number): HTMLElement {
    const title = `Line ${pairs[index].line}`;
    return create('figure', {}, create('figcaption', {}, title), scroller(title, gridOf(index)));
  }

  function showFrom(start: number): void {
    if (start < 0 || (start > 0 && start >= found.length)) return;
    first = start;
    const end = Math.min(first + PAGE, found.length);
    grids.replaceChildren(...found.slice(first, end).map(figureOf));
    const range = `${figure(first + 1, 15)} to ${figure(end, 15)} of ${counted(found.length, 'pair')}`;
    count.textContent = found.length > 0 ? range : 'No pair has that line or those words.';
    // A button that is really disabled would lose the keyboard's place.
    previous.ariaDisabled = String(first === 0);
    next.ariaDisabled = String(end === found.length);
  }

  query.addEventListener('input', () => {
    found = search(pairs, query.value);
    showFrom(0);
  });
  showFrom(0);
  const label = create('label', {}, 'Find a line number or words', query);
  return [
    create('div', { className: 'finder' }, label, previous, next, count),
    grids,
    note('A filled cell links two words.'),
  ];
}
