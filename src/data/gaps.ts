import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { badValue, type Grid, inSlices } from './grid.js';

// A gap is a missing cell, which a grid holds as NaN.

export type ObservedMoments = Record<'observed' | 'mean' | 'variance', Float64Array>;

/** Each column's weight, mean and variance over its observed cells, unless there are no gaps. */
export async function observedMoments(
  grid: Grid,
  weights: Float64Array,
  task: Task,
): Promise<ObservedMoments | undefined> {
  const { columns, values } = grid;
  const [observed, origin, deviation, square] = [0, 0, 0, 0].map(() => new Float64Array(columns));
  let hasGaps = false;
  await inSlices(grid, task, (first, end) => {
    for (let row = first, at = first * columns; row < end; row++) {
      const weight = weights[row];
      for (let d = 0; d < columns; d++) {
        const value = values[at++];
        if (Math.abs(value) <= LIMITS.magnitude) {
          // Sums about a value of the column keep their digits.
          if (observed[d] === 0) origin[d] = value;
          const gap = value - origin[d];
          observed[d] += weight;
          deviation[d] += weight * gap;
          square[d] += weight * gap * gap;
        } else if (Number.isNaN(value)) hasGaps = true;
        else throw badValue(row, d, value);
      }
    }
  });
  if (!hasGaps) return undefined;
  const shift = deviation.map((sum, d) => sum / observed[d] || 0);
  return {
    observed,
    mean: shift.map((delta, d) => origin[d] + delta),
    variance: shift.map((delta, d) => Math.max(square[d] / observed[d] - delta ** 2, 0) || 0),
  };
}
