import type { Link } from 'gpu-em';
import { create } from '../page/dom.js';

/** HTML's limit on `colspan`. */
const WIDEST_CELL = 1000;

/** One cell stands for a run of empty ones, since a pair may have a million. */
function emptyCells(count: number): HTMLElement[] {
  return Array.from({ length: Math.ceil(count / WIDEST_CELL) }, (_, part) =>
    create('td', { colSpan: Math.min(WIDEST_CELL, count - part * WIDEST_CELL) }),
  );
}

const EAST_ASIAN = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]/u;

/** Chinese, Japanese and Korean stand upright, one sign under another. Other scripts are turned. */
function columnHead(word: string): HTMLElement {
  const className = EAST_ASIAN.test(word) ? 'upright' : 'turned';
  return create('th', { scope: 'col' }, create('span', { className }, word));
}

/** A row for each source word, a column for each target word, and a filled cell for each link. */
export function alignmentGrid(
  [source, target]: readonly string[][],
  links: readonly Link[],
): HTMLTableElement {
  const headings = target.map(columnHead);
  const rows = source.map((word, i) => {
    const linked = links
      .filter(([from]) => from === i)
      .map(([, j]) => j)
      .sort((a, b) => a - b);
    const cells = linked.flatMap((j, at) => {
      const title = `${word} – ${target[j]}`;
      return [
        ...emptyCells(j - (linked[at - 1] ?? -1) - 1),
        create('td', { className: 'link', title, ariaLabel: title }),
      ];
    });
    const rest = emptyCells(target.length - (linked.at(-1) ?? -1) - 1);
    return create(
      'tr',
      {},
      create('th', { scope: 'row' }, create('span', {}, word)),
      ...cells,
      ...rest,
    );
  });
  return create(
    'table',
    {},
    create('thead', {}, create('tr', {}, create('td', {}), ...headings)),
    create('tbody', {}, ...rows),
  );
}
