import { isList } from '../core/arrays.js';
import { count, describe, InputError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { type Grid, type GridValues, inCachedBlocks, inSlices, refuseBadValue } from './grid.js';

/** What is known of the rows as a whole. Means and variances are weighted. */
export interface Summary extends Pick<Grid, 'sphere' | 'categories'> {
  readonly rows: number;
  readonly columns: number;
  /** How many rows have a weight above 0. */
  readonly weightedRows: number;
  readonly totalWeight: number;
  readonly mean: Float64Array;
  /** Exactly 0 for a constant column. */
  readonly variance: Float64Array;
  /** Only if there are gaps: the weight of each column's other cells, to which those two belong. */
  readonly observed?: Float64Array;
}

/** Checked data: every value is finite, or a gap that was allowed. */
export interface Table extends Grid, Summary {
  readonly weights: Float64Array;
}

export function readWeights(
  sampleWeight: ArrayLike<unknown> | undefined,
  rows: number,
  most: number = LIMITS.magnitude,
): Float64Array {
  const weights = new Float64Array(rows).fill(1);
  if (sampleWeight === undefined) return weights;
  if (!isList(sampleWeight) || sampleWeight.length !== rows) {
    throw new InputError(
      `sampleWeight has ${count(sampleWeight.length, 'value')}, but the data has ` +
        `${count(rows, 'row')}. Give one weight for each row.`,
    );
  }
  for (let i = 0; i < rows; i++) {
    const weight = sampleWeight[i];
    if (typeof weight !== 'number' || !(weight >= 0 && weight <= most)) {
      throw new InputError(
        `sampleWeight[${i}] is ${describe(weight)}. Give weights from 0 to ${most}.`,
      );
    }
    weights[i] = weight;
  }
  return weights;
}

export function noWeight(): InputError {
  return new InputError('Every sampleWeight is 0. Give at least one row a weight above 0.');
}

interface ColumnSums {
  readonly deviation: Float64Array;
  readonly square: Float64Array;
}

/**
 * Adds Σw·δ and Σw·δ² to column d's sums, δ being the difference from `origin`, which keeps their
 * digits. Returns a bound on the values' magnitudes, which a bad value makes NaN or huge.
 */
function addWeighted(
  block: Float64Array,
  weights: Float64Array,
  d: number,
  origin: Float64Array,
  sums: ColumnSums,
): number {
  const base = origin[d];
  let deviation = 0;
  let square = 0;
  let magnitude = 0;
  for (let i = 0, at = d; at < block.length; i++, at += origin.length) {
    const weighted = weights[i] * (block[at] - base);
    deviation += weighted;
    square += weighted * (block[at] - base);
    magnitude += Math.abs(block[at]);
  }
  sums.deviation[d] += deviation;
  sums.square[d] += square;
  return magnitude;
}

/** The same for four columns from d, where every weight is 1. Their sums need not wait for each other. */
function addFour(block: Float64Array, d: number, origin: Float64Array, sums: ColumnSums): number {
  const columns = origin.length;
  const [base0, base1, base2, base3] = [origin[d], origin[d + 1], origin[d + 2], origin[d + 3]];
  let [sum0, sum1, sum2, sum3] = [0, 0, 0, 0];
  let [square0, square1, square2, square3] = [0, 0, 0, 0];
  for (let at = d; at < block.length; at += columns) {
    const gap0 = block[at] - base0;
    const gap1 = block[at + 1] - base1;
    const gap2 = block[at + 2] - base2;
    const gap3 = block[at + 3] - base3;
    sum0 += gap0;
    sum1 += gap1;
    sum2 += gap2;
    sum3 += gap3;
    square0 += gap0 * gap0;
    square1 += gap1 * gap1;
    square2 += gap2 * gap2;
    square3 += gap3 * gap3;
  }
  return (
    addColumn(sums, d, base0, sum0, square0) +
    addColumn(sums, d + 1, base1, sum1, square1) +
    addColumn(sums, d + 2, base2, sum2, square2) +
    addColumn(sums, d + 3, base3, sum3, square3)
  );
}

function addColumn(sums: ColumnSums, d: number, base: number, sum: number, square: number): number {
  sums.deviation[d] += sum;
  sums.square[d] += square;
  return 2 * (Math.abs(base) + Math.sqrt(square));
}

/** Checks the values and the weights, and summarises the columns in the same sweep. */
export async function summarize(
  grid: Grid,
  sampleWeight: ArrayLike<unknown> | undefined,
  task: Task,
): Promise<Table> {
  const { rows, columns, values, rowScales, sphere, categories } = grid;
  const weights = readWeights(sampleWeight, rows);
  const tally = { heaviest: 0, weightedRows: 0, totalWeight: 0 };
  await inSlices({ rows, columns: 1 }, task, (first, end) => {
    for (let i = first; i < end; i++) {
      if (weights[i] > weights[tally.heaviest]) tally.heaviest = i;
      if (weights[i] > 0) tally.weightedRows++;
      tally.totalWeight += weights[i];
    }
  });
  const { heaviest, weightedRows, totalWeight } = tally;
  if (weightedRows === 0) throw noWeight();
  const known = {
    rows,
    columns,
    sphere,
    categories,
    weightedRows,
    totalWeight,
    values,
    rowScales,
    weights,
  };
  const moments =
    grid.allowsGaps && (await (await import('./gaps.js')).observedMoments(grid, weights, task));
  if (moments) return { ...known, ...moments, allowsGaps: true };
  const origin = pickCells(grid, [heaviest]);
  const sums = { deviation: new Float64Array(columns), square: new Float64Array(columns) };
  await inSlices(grid, task, (first, end) =>
    inCachedBlocks(grid, first * columns, end * columns, (block, start) => {
      const top = first + start / columns;
      const own = weights.subarray(top);
      let [magnitude, d] = [0, 0];
      for (; !sampleWeight && d + 4 <= columns; d += 4)
        magnitude += addFour(block, d, origin, sums);
      for (; d < columns; d++) magnitude += addWeighted(block, own, d, origin, sums);
      if (!(magnitude <= LIMITS.magnitude)) refuseBadValue(grid, top, top + block.length / columns);
    }),
  );
  const shift = sums.deviation.map((sum) => sum / totalWeight);
  const mean = shift.map((delta, d) => origin[d] + delta);
  const variance = shift.map((delta, d) => Math.max(sums.square[d] / totalWeight - delta ** 2, 0));
  return { ...known, mean, variance };
}

/** From this many columns on, a row is copied faster in one call than in a loop. */
const WIDE_ROW = 48;

/** The chosen rows, copied out in that order. */
export function pickCells(
  { values, columns, rowScales }: GridValues,
  indices: ArrayLike<number>,
  picked: Float64Array = new Float64Array(indices.length * columns),
): Float64Array {
  for (let i = 0, at = 0; i < indices.length; i++, at += columns) {
    const first = indices[i] * columns;
    if (columns >= WIDE_ROW && !rowScales) {
      picked.set(values.subarray(first, first + columns), at);
    } else {
      const scale = rowScales ? rowScales[indices[i]] : 1;
      for (let d = 0; d < columns; d++) picked[at + d] = values[first + d] * scale;
    }
  }
  return picked;
}

/** The same as points, in which a gap takes its column's mean. */
export function pickRows(
  table: GridValues & Partial<Pick<Summary, 'mean' | 'observed'>>,
  indices: ArrayLike<number>,
  target?: Float64Array,
): Float64Array {
  const { columns, mean, observed } = table;
  const picked = pickCells(table, indices, target);
  for (let at = 0; observed && mean && at < picked.length; at++) {
    if (Number.isNaN(picked[at])) picked[at] = mean[at % columns];
  }
  return picked;
}
