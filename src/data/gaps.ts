import { range } from '../core/arrays.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { badValue, type Grid, inCachedBlocks, inSlices } from './grid.js';

// A gap is a missing cell, which a grid holds as NaN.

export type ObservedMoments = Record<'observed' | 'mean' | 'variance', Float64Array>;

/** `gaps` counts the gaps, whatever their weights. */
type ColumnSums = Record<'observed' | 'origin' | 'deviation' | 'square' | 'gaps', Float64Array>;

/** Adds column d of a block to its sums. Returns false at a value that is too large. */
function addObserved(
  block: Float64Array,
  weights: Float64Array,
  d: number,
  sums: ColumnSums,
): boolean {
  const columns = sums.origin.length;
  const most = LIMITS.magnitude;
  let observed = sums.observed[d];
  let origin = sums.origin[d];
  let deviation = sums.deviation[d];
  let square = sums.square[d];
  for (let i = 0, at = d; at < block.length; i++, at += columns) {
    const value = block[at];
    if (Math.abs(value) <= most) {
      // Sums about a value of the column keep their digits.
      if (observed === 0) origin = value;
      const weighted = weights[i] * (value - origin);
      observed += weights[i];
      deviation += weighted;
      square += weighted * (value - origin);
    } else if (Number.isNaN(value)) sums.gaps[d]++;
    else return false;
  }
  sums.observed[d] = observed;
  sums.origin[d] = origin;
  sums.deviation[d] = deviation;
  sums.square[d] = square;
  return true;
}

function refuseLargeValue(block: Float64Array, firstRow: number, columns: number): never {
  const at = block.findIndex((value) => Math.abs(value) > LIMITS.magnitude);
  throw badValue(firstRow + Math.floor(at / columns), at % columns, block[at]);
}

/** Each column's weight, mean and variance over its observed cells, unless there are no gaps. */
export async function observedMoments(
  grid: Grid,
  weights: Float64Array,
  task: Task,
): Promise<ObservedMoments | undefined> {
  const { columns, values } = grid;
  const [observed, origin, deviation, square, gaps] = range(5).map(() => new Float64Array(columns));
  const sums = { observed, origin, deviation, square, gaps };
  await inSlices(grid, task, (first, end) =>
    inCachedBlocks({ columns, values }, first * columns, end * columns, (block, start) => {
      const top = first + start / columns;
      const own = weights.subarray(top);
      for (let d = 0; d < columns; d++) {
        if (!addObserved(block, own, d, sums)) refuseLargeValue(block, top, columns);
      }
    }),
  );
  if (!gaps.some(Boolean)) return undefined;
  const shift = deviation.map((sum, d) => sum / observed[d] || 0);
  return {
    observed,
    mean: shift.map((delta, d) => origin[d] + delta),
    variance: shift.map((delta, d) => Math.max(square[d] / observed[d] - delta ** 2, 0) || 0),
  };
}
