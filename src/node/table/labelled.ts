import Papa from 'papaparse';
import { isMissing, isNumber } from '../../formats/text/numbers.js';
import type { FlatRows } from '../files/data-file.js';
import { outputAt } from '../files/destination.js';
import type { Text } from '../files/text.js';
import type { Layout } from './layout.js';
import type { CsvRecord } from './records.js';
import { type Results, resultNames, rounded } from './results.js';

interface Rereadable {
  readonly text: Text;
  readonly layout: Layout;
}

/** The output keeps the input's delimiter, unless its name ends in .csv or .tsv. */
function delimiterFor(path: string, { delimiter, width, columns }: Layout): string {
  if (/\.tsv$/i.test(path)) return '\t';
  if (width === 1) return columns[0].mark === ',' ? ';' : ',';
  return /\.csv$/i.test(path) && delimiter !== ';' ? ',' : delimiter;
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
export function asText(cell: string): string {
  const isFormula = /^\s*[-+=@]/.test(cell) && !isNumber(cell) && !isMissing(cell);
  return isFormula ? `'${cell}` : cell;
}

function written(value: number | undefined, mark = '.'): string {
  return String(value ?? '').replace('.', mark);
}

/** The table's rows, each with its cluster and that cluster's probability. */
export async function* labelledCsv(
  table: Rereadable,
  batches: AsyncIterable<Results<FlatRows & { records: readonly CsvRecord[] }>>,
  path: string,
  withScores: boolean,
): AsyncGenerator<string> {
  const { layout, text } = table;
  const { header, names, width } = layout;
  const delimiter = delimiterFor(path, layout);
  const lines = (rows: string[][]): string =>
    `${Papa.unparse(rows, { delimiter, newline: '\n' })}\n`;
  const own = (cells: readonly string[]): string[] => {
    const row = cells.slice(0, width).map(asText);
    while (row.length < width) row.push('');
    return row;
  };
  const usualMark = layout.columns.find(({ mark }) => mark)?.mark;

  // Excel, which writes the other encodings, takes a file for UTF-8 only by this mark.
  const { descriptor, stats } = outputAt(path);
  const isAppended = descriptor !== undefined && stats?.isFile() && stats.size > 0;
  if (text.encoding.toLowerCase() !== 'utf-8' && path !== '-' && !isAppended) yield '\ufeff';
  yield lines([[...own(header?.cells ?? names), ...resultNames(names, withScores)]]);
  for await (const { batch, filled, results } of batches) {
    const rows = batch.records.map(({ cells }, row) => [
      ...own(cells),
      ...results[row].map((value) => written(value, usualMark)),
    ]);
    if (filled !== batch)
      batch.data.forEach((value, at) => {
        if (!Number.isNaN(value)) return;
        const { index, mark } = layout.columns[at % batch.columns];
        rows[Math.floor(at / batch.columns)][index] = written(rounded(filled.data[at], 12), mark);
      });
    yield lines(rows);
  }
}
