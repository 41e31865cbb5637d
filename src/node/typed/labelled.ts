// Writes a typed table's rows with their clusters, as CSV or as JSON Lines.
import Papa from 'papaparse';
import type { Selection } from '../../formats/columns.js';
import { type Batch, type Field, isList, listOf } from '../../formats/typed/table.js';
import { csvCell, objectOf } from '../../formats/writing.js';
import type { FlatRows } from '../files/data-file.js';
import { JSON_LINES, type Results, resultNames, rounded } from '../table/results.js';

export interface LabelledBatch extends FlatRows, Pick<Batch, 'cell'> {}

interface Layout {
  readonly fields: readonly Field[];
  readonly selection: Selection;
  readonly withScores: boolean;
}

interface Writer {
  header(names: string[]): string;
  lines(names: string[], rows: unknown[][]): string;
}

const JSON_WRITER: Writer = {
  header: () => '',
  lines: (names, rows) => rows.map((row) => `${objectOf(names, row)}\n`).join(''),
};

function csvWriter(delimiter: string): Writer {
  const lines = (rows: unknown[][]): string =>
    `${Papa.unparse(
      rows.map((row) => row.map(csvCell)),
      { delimiter, newline: '\n' },
    )}\n`;
  return { header: (names) => lines([names]), lines: (_, rows) => lines(rows) };
}

/** The output's name decides. If it does not, JSON stays JSON, and all else becomes CSV. */
export function writerFor(path: string, isJson: boolean): Writer {
  if (/\.tsv$/i.test(path)) return csvWriter('\t');
  if (/\.csv$/i.test(path)) return csvWriter(',');
  return isJson || JSON_LINES.test(path) ? JSON_WRITER : csvWriter(',');
}

/** A short decimal that reads back as this float32: 0.1, and not 0.10000000149011612. */
function shortest(value: unknown): unknown {
  if (typeof value !== 'number') return value;
  // Arithmetic is several times as fast as `toPrecision`.
  const leadingPlace = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 7; digits <= 9; digits++) {
    const scale = 10 ** (digits - 1 - leadingPlace);
    const short = Math.round(value * scale) / scale;
    if (Math.fround(short) === value) return short;
  }
  return value;
}

function tidied(cell: unknown, { kind, isSingle }: Field): unknown {
  if (isSingle) return isList(cell) ? Array.from(cell, shortest) : shortest(cell);
  return kind === 'text' && cell instanceof Uint8Array
    ? Buffer.from(cell).toString('base64')
    : cell;
}

/** Puts the model's guesses into the missing cells of `rows`. */
function fillIn(
  rows: unknown[][],
  { batch, filled }: Results<LabelledBatch>,
  { selection }: Layout,
): void {
  batch.data.forEach((value, at) => {
    if (!Number.isNaN(value)) return;
    const [row, { column, item }] = [
      rows[Math.floor(at / batch.columns)],
      selection.features[at % batch.columns],
    ];
    const guess = rounded(filled.data[at], filled.data instanceof Float32Array ? 7 : 12);
    if (item === undefined) row[column] = guess;
    else
      row[column] = Object.assign(Array.from(listOf(row[column]) ?? [], Number), { [item]: guess });
  });
}

export async function* labelledRows(
  layout: Layout,
  batches: AsyncIterable<Results<LabelledBatch>>,
  writer: Writer,
): AsyncGenerator<string> {
  const { fields, withScores } = layout;
  const own = fields.map(({ name }) => name);
  const names = [...own, ...resultNames(own, withScores)];
  yield writer.header(names);
  for await (const labelled of batches) {
    const { batch, filled, results } = labelled;
    const rows = results.map((added, row) => [
      ...fields.map((field, d) => tidied(batch.cell(row, d), field)),
      ...added.map((result) => result ?? null),
    ]);
    if (filled !== batch) fillIn(rows, labelled, layout);
    yield writer.lines(names, rows);
  }
}
