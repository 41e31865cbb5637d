import Papa from 'papaparse';
import { itemsOf } from '../../formats/text/lists.js';
import type { TextBatch } from '../../formats/text/reading.js';
import type { TextTable } from '../../formats/text/table.js';
import { asText } from '../../formats/writing.js';
import { outputAt } from '../files/destination.js';
import type { Text } from '../files/text.js';
import { type Results, resultNames, rounded } from './results.js';

function decimalOf({ columns, selection }: TextTable): string | undefined {
  return selection.features.map(({ column }) => columns[column].decimal).find(Boolean);
}

/** The output keeps the input's delimiter, unless its name ends in .csv or .tsv. */
function delimiterFor(path: string, table: TextTable): string {
  const { delimiter } = table.dialect;
  if (/\.tsv$/i.test(path)) return '\t';
  if (table.width === 1) return decimalOf(table) === ',' ? ';' : ',';
  return /\.csv$/i.test(path) && delimiter !== ';' ? ',' : delimiter;
}

function written(value: number | undefined, decimal = '.'): string {
  return String(value ?? '').replace('.', decimal);
}

/** Writes the model's guesses into the missing cells of `rows`. */
function fillIn(rows: string[][], { batch, filled }: Results<TextBatch>, table: TextTable): void {
  const { features } = table.selection;
  rows.forEach((cells, row) => {
    const lists = new Map<number, string[]>();
    features.forEach(({ column, item }, d) => {
      const at = row * features.length + d;
      if (!Number.isNaN(batch.data[at])) return;
      const guess = rounded(filled.data[at], 12);
      if (item === undefined) cells[column] = written(guess, table.columns[column].decimal);
      else {
        const items = lists.get(column) ?? itemsOf(cells[column]) ?? [];
        items[item] = written(guess);
        lists.set(column, items);
      }
    });
    for (const [column, items] of lists) cells[column] = `[${items.join(', ')}]`;
  });
}

/** The table's rows, each with its cluster and that cluster's probability. */
export async function* labelledCsv(
  { text, table }: { readonly text: Text; readonly table: TextTable },
  batches: AsyncIterable<Results<TextBatch>>,
  path: string,
  withScores: boolean,
): AsyncGenerator<string> {
  const { header, columns, width } = table;
  const [delimiter, decimal] = [delimiterFor(path, table), decimalOf(table)];
  const lines = (rows: string[][]): string =>
    `${Papa.unparse(rows, { delimiter, newline: '\n' })}\n`;
  const own = (cells: readonly string[]): string[] => {
    const row = cells.slice(0, width).map(asText);
    while (row.length < width) row.push('');
    return row;
  };

  // Excel, which writes the other encodings, takes a file for UTF-8 only by this mark.
  const { descriptor, stats } = outputAt(path);
  const isAppended = descriptor !== undefined && stats?.isFile() && stats.size > 0;
  if (text.encoding.toLowerCase() !== 'utf-8' && path !== '-' && !isAppended) yield '\ufeff';
  const names = columns.map(({ name }) => name);
  yield lines([[...own(header?.cells ?? names), ...resultNames(names, withScores)]]);
  for await (const labelled of batches) {
    const { batch, filled, results } = labelled;
    const rows = batch.rows.map(({ cells }, row) => [
      ...own(cells),
      ...results[row].map((value) => written(value, decimal)),
    ]);
    if (filled !== batch) fillIn(rows, labelled, table);
    yield lines(rows);
  }
}
