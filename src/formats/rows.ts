import type { Level } from '../core/levels.js';

/** Rows one after another in a flat array, which is the form that models read. */
export interface FlatRows {
  readonly data: Float64Array | Float32Array;
  readonly columns: number;
  readonly sampleWeight?: Float64Array;
  /** With categorical columns: each column's levels so far, whose codes are in `data`. */
  readonly codedLevels?: readonly (readonly Level[])[];
}

export function pick(
  { data, columns, sampleWeight, codedLevels }: FlatRows,
  rows: number[],
): FlatRows {
  if (rows.length * columns === data.length) return { data, columns, sampleWeight, codedLevels };
  const Numbers = data instanceof Float32Array ? Float32Array : Float64Array;
  const picked = new Numbers(rows.length * columns);
  rows.forEach((row, at) => {
    picked.set(data.subarray(row * columns, (row + 1) * columns), at * columns);
  });
  const weights = sampleWeight && Float64Array.from(rows, (row) => sampleWeight[row]);
  return { data: picked, columns, sampleWeight: weights, codedLevels };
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
