import { listed } from '../../../src/formats/wording.js';
import { card, create, scroller } from '../page/dom.js';
import { counted } from '../page/format.js';
import type { Records } from './records.js';

const PREVIEW = { rows: 5, columns: 30 };

/** The first rows as the fit gets them, which shows a wrong decimal mark or header at a glance. */
function preview({ names, rows, categories }: Records): HTMLElement {
  const line = (tag: 'th' | 'td', cells: unknown[]): HTMLElement => {
    const shown =
      cells.length > PREVIEW.columns ? [...cells.slice(0, PREVIEW.columns), '…'] : cells;
    const textOf = (cell: unknown): string =>
      cell === null || Number.isNaN(cell) ? '–' : String(cell as string);
    return create('tr', {}, ...shown.map((cell) => create(tag, {}, textOf(cell))));
  };
  const body = rows
    .slice(0, PREVIEW.rows)
    .map((row, i) => line('td', [...row, ...categories.map(({ levels }) => levels[i])]));
  const head = line('th', [...names, ...categories.map(({ name }) => name)]);
  return create(
    'table',
    { id: 'preview' },
    create('thead', {}, head),
    create('tbody', {}, ...body),
  );
}

/** What the reader decided. */
export function readingReport(form: string, records: Records, unused: string[]): HTMLElement {
  const omissions = [...records.omissions, ...unused];
  const sentences = [
    `Read as ${form}: ${counted(records.rows.length, 'row')}.`,
    ...(omissions.length > 0 ? [`Left out: ${listed(omissions)}.`] : []),
  ];
  return card(
    'How the file was read',
    create('p', { id: 'reading' }, sentences.join(' ')),
    scroller('The first rows', preview(records)),
  );
}
