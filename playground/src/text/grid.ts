import type { Link } from 'gpu-em';
import { create } from '../dom.js';
import type { Pair } from './corpus.js';

/** A row for each source word, a column for each target word, and a filled cell for each link. */
export function alignmentGrid([source, target]: Pair, links: readonly Link[]): HTMLTableElement {
  const headings = target.map((word) => create('th', { scope: 'col' }, create('span', {}, word)));
  const cells = source.map(() => target.map(() => create('td', {})));
  for (const [i, j] of links) {
    const title = `${source[i]} – ${target[j]}`;
    Object.assign(cells[i][j], { className: 'link', title, ariaLabel: title });
  }
  const rows = source.map((word, i) =>
    create('tr', {}, create('th', { scope: 'row' }, word), ...cells[i]),
  );
  return create(
    'table',
    {},
    create('thead', {}, create('tr', {}, create('td', {}), ...headings)),
    create('tbody', {}, ...rows),
  );
}
