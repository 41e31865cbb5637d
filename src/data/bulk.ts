import { columnOf } from '../core/arrays.js';
import { valueAt } from './grid.js';
import type { Table } from './table.js';

/** About how many rows tell where the bulk of a column lies. */
export const SAMPLE_ROWS = 255;

/** Where a column's ordinary values lie, whatever its outliers do. */
export interface Bulk {
  readonly middle: number;
  /** The median distance from the middle: 0 if half of the values are equal. */
  readonly deviation: number;
  /** A typical distance between values that differ: 0 only in a constant column. */
  readonly spread: number;
  /** A far value that most rows hold, such as a mark for "no reading". It counts as an outlier. */
  readonly fill?: number;
}

/** The value below which that share of the values lie. Between two values, it takes the lower. */
export function quantile(values: Float64Array, share: number): number {
  return values.slice().sort()[Math.floor((values.length - 1) * share)];
}

function distancesFrom(values: Float64Array, middle: number): Float64Array {
  return values.map((value) => Math.abs(value - middle));
}

/** The first values of column `d` that are not `common`. They may be too rare to be in a sample. */
function otherValues(table: Table, d: number, common: number): Float64Array {
  const { rows, weights } = table;
  const found: number[] = [];
  for (let row = 0; row < rows && found.length < SAMPLE_ROWS; row++) {
    const value = valueAt(table, row, d);
    if (Math.abs(value - common) > 0 && weights[row] > 0) found.push(value);
  }
  return new Float64Array(found);
}

/** The bulk of column `d`, from a sample of the table's rows. */
export function bulkOf(table: Table, sample: Float64Array, d: number): Bulk {
  const column = columnOf(sample, d, table.columns).sort();
  const middle = column[column.length >>> 1];
  const deviation = quantile(distancesFrom(column, middle), 1 / 2);
  const plain = { middle, deviation, spread: deviation };
  if (deviation > 0 || table.variance[d] === 0) return plain;
  const others = otherValues(table, d, middle);
  if (others.length === 0) return plain;
  const gaps = distancesFrom(others, middle);
  const rest = quantile(others, 1 / 2);
  const spread = quantile(distancesFrom(others, rest).filter(Boolean), 1 / 4) ?? 0;
  const size = Math.abs(middle);
  // A column of 1e30 with a few readings near 20 is such a case.
  const isFill =
    spread > 0 && size > 1000 * (Math.abs(rest) + spread) && quantile(gaps, 0) > size / 2;
  if (isFill) return { middle: rest, deviation: spread, spread, fill: middle };
  // The lower quartile, since outliers may be most of the values that differ.
  return { ...plain, spread: quantile(gaps, 1 / 4) };
}
