import type { FlatRows } from '../files/data-file.js';
import type { CsvRecord } from './records.js';

/** Some rows of a table, as text and as numbers. A missing cell is NaN. */
export interface RecordBatch extends FlatRows {
  readonly records: readonly CsvRecord[];
}

export function pick({ data, columns, sampleWeight }: FlatRows, rows: number[]): FlatRows {
  if (rows.length * columns === data.length) return { data, columns, sampleWeight };
  const picked = new Float64Array(rows.length * columns);
  rows.forEach((row, at) => {
    picked.set(data.subarray(row * columns, (row + 1) * columns), at * columns);
  });
  const weights = sampleWeight && Float64Array.from(rows, (row) => sampleWeight[row]);
  return { data: picked, columns, sampleWeight: weights };
}

/** The indices of the rows with no missing cell. */
export function completeRows({ data, columns, sampleWeight }: FlatRows): number[] {
  const complete: number[] = [];
  for (let row = 0; row * columns < data.length; row++) {
    let sum = sampleWeight?.[row] ?? 0;
    for (let d = 0; d < columns; d++) sum += data[row * columns + d];
    if (!Number.isNaN(sum)) complete.push(row);
  }
  return complete;
}
