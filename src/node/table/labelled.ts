import Papa from 'papaparse';
import type { FlatRows, Labeller } from '../files/data-file.js';
import { outputAt } from '../files/destination.js';
import type { Text } from '../files/text.js';
import { completeRows, pick, type RecordBatch } from './batch.js';
import { freeName, RESULTS } from './columns.js';
import type { Layout } from './layout.js';
import { isMissing, isNumber } from './numbers.js';

interface Rereadable {
  readonly text: Text;
  readonly layout: Layout;
  readonly missing?: string;
  batches(): AsyncIterable<RecordBatch>;
}

/** The output keeps the input's delimiter, unless its name ends in .csv or .tsv. */
function delimiterFor(path: string, { delimiter, width, columns }: Layout): string {
  if (/\.tsv$/i.test(path)) return '\t';
  if (width === 1) return columns[0].mark === ',' ? ';' : ',';
  return /\.csv$/i.test(path) && delimiter !== ';' ? ',' : delimiter;
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function asText(cell: string): string {
  const isFormula = /^\s*[-+=@]/.test(cell) && !isNumber(cell) && !isMissing(cell);
  return isFormula ? `'${cell}` : cell;
}

function written(value: number, digits: number, mark = '.'): string {
  return String(Number(value.toPrecision(digits))).replace('.', mark);
}

/** Writes the model's guesses into the missing cells of `rows`, and returns all the numbers. */
async function fillIn(
  rows: string[][],
  batch: RecordBatch,
  { columns }: Layout,
  labeller: Labeller,
): Promise<FlatRows> {
  const filled = await labeller.impute(batch);
  batch.data.forEach((value, at) => {
    if (!Number.isNaN(value)) return;
    const { index, mark } = columns[at % columns.length];
    rows[Math.floor(at / columns.length)][index] = written(filled.data[at], 12, mark);
  });
  return filled;
}

/** The table's rows, each with its cluster and that cluster's probability. */
export async function* labelledCsv(
  table: Rereadable,
  path: string,
  labeller: Labeller,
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
  const added = RESULTS.slice(0, withScores ? 3 : 2).map((name) => freeName(name, new Set(names)));
  yield lines([[...own(header?.cells ?? names), ...added]]);
  let first = 0;
  for await (const batch of table.batches()) {
    const rows = batch.records.map(({ cells }) => own(cells));
    const filled = table.missing === 'impute' ? await fillIn(rows, batch, layout, labeller) : batch;
    const complete = completeRows(filled);
    for (const row of rows) row.push(...added.map(() => ''));
    if (complete.length > 0) {
      const picked = pick(filled, complete);
      const { labels, probabilities } = await labeller.assign(picked, first);
      const scores = withScores && (await labeller.score(picked));
      complete.forEach((row, at) => {
        rows[row][width] = String(labels[at]);
        if (labels[at] >= 0) rows[row][width + 1] = written(probabilities[at], 6, usualMark);
        if (scores) rows[row][width + 2] = written(scores[at], 6, usualMark);
      });
    }
    first += complete.length;
    yield lines(rows);
  }
}
