import { create } from '../page/dom.js';
import type { Columns, Corpus } from './corpus.js';

const ROWS_LOOKED_AT = 100;

/** The first two columns of words. IDs, scores and codes of languages have none, or only one. */
function suggestedSides({ pairs, titles }: Columns): number[] {
  if (titles.length === 2) return [0, 1];
  const some = pairs.slice(0, ROWS_LOOKED_AT);
  const isWorded = (at: number): boolean => {
    const cells = new Set(some.map(({ sides }) => sides[at]));
    const worded = [...cells].filter((cell) => /\p{L}/u.test(cell) && !/^\S*\d$/.test(cell));
    return worded.length > cells.size / 2 && cells.size >= Math.min(some.length, 2);
  };
  const found = [...titles.keys()].filter(isWorded);
  if (found.length >= 2) return found.slice(0, 2);
  throw new Error('That file has no two columns of sentences. Open a table on the Points tab.');
}

/** Menus for which file or column is the source, and which the target. */
export function sidePicker(columns: Columns): { controls: HTMLElement; corpus(): Corpus } {
  let sides = suggestedSides(columns);
  const menus = sides.map((chosen) =>
    create(
      'select',
      {},
      ...columns.titles.map((title, at) => create('option', { selected: at === chosen }, title)),
    ),
  );
  menus.forEach((menu, side) => {
    menu.addEventListener('input', () => {
      // Choosing the other side's column swaps the two.
      const other = menus[1 - side];
      if (other.selectedIndex === menu.selectedIndex) other.selectedIndex = sides[side];
      sides = menus.map(({ selectedIndex }) => selectedIndex);
    });
  });
  const labels = ['Source', 'Target'].map((title, side) => create('label', {}, title, menus[side]));
  return {
    controls: create('div', { className: 'stack' }, ...labels),
    corpus: () => ({
      ...columns,
      pairs: columns.pairs.map((pair) => ({ ...pair, sides: sides.map((at) => pair.sides[at]) })),
    }),
  };
}
