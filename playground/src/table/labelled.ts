import Papa from 'papaparse';
import type { Selection } from '../../../src/formats/columns.js';
import { freeName, RESULTS } from '../../../src/formats/names.js';
import { csvCell } from '../../../src/formats/writing.js';
import type { Assignments } from '../points/dataset.js';
import type { TableFile } from './table-file.js';

/** Without this mark, Excel takes a file for Windows-1252. */
const BYTE_ORDER_MARK = '\ufeff';

/** The table with all its columns, and each row's cluster and probability, as `--out` writes them. */
export async function labelledCsv(
  table: TableFile,
  selection: Selection,
  assignments: Assignments,
): Promise<Blob> {
  const { delimiter, decimal } = table.csv;
  const linesOf = (rows: unknown[][]): string =>
    `${Papa.unparse(
      rows.map((row) => row.map(csvCell)),
      { delimiter, newline: '\n' },
    )}\n`;
  const names = table.schema.columns.map(({ name }) => name);
  const added = RESULTS.slice(0, 2).map((name) => freeName(name, new Set(names)));
  const parts = [linesOf([[...names, ...added]])];
  let done = 0;
  await table.read(
    selection,
    ({ data, columns }, cell) => {
      const rows = Array.from({ length: data.length / columns }, (_, row) => {
        const [label, probability] = assignments[done++] ?? [];
        const written =
          probability && String(Number(probability.toPrecision(6))).replace('.', decimal);
        return [...names.map((_name, column) => cell(row, column)), label, written];
      });
      if (rows.length > 0) parts.push(linesOf(rows));
    },
    true,
  );
  const isAscii = parts.every((part) => !/\P{ASCII}/u.test(part));
  return new Blob(isAscii ? parts : [BYTE_ORDER_MARK, ...parts]);
}
