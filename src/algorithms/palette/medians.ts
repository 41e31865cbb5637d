import type { Task } from '../../core/task.js';
import { inSlices } from '../../data/grid.js';
import { nearestOf, squaredDistance } from './oklab.js';

/** Colours in OKLab, each with its weight. */
export interface Points {
  readonly rows: number[][];
  readonly weights: number[];
}

/** Some centres in OKLab, and the weighted sum of the bins' distances from them. */
export interface Medians {
  readonly centers: number[][];
  readonly error: number;
}

const STEPS = 16;

/** A bin that lies on its centre would pull without end. This is a fraction of a level of sRGB. */
const LEAST_DISTANCE = 1e-4;

/**
 * Weiszfeld's iteration, in which a bin pulls its centre by its weight over its distance. Means have
 * the least squared error, and these geometric medians have the least error.
 */
export async function medians(
  { rows, weights }: Points,
  centers: number[][],
  task: Task,
): Promise<Medians> {
  const sums = new Float64Array(4 * centers.length);
  let error = 0;
  const addPulls = (first: number, end: number): void => {
    for (let i = first; i < end; i++) {
      const k = nearestOf(centers, rows[i]);
      const distance = Math.sqrt(squaredDistance(centers[k], rows[i]));
      const pull = weights[i] / Math.max(distance, LEAST_DISTANCE);
      for (let d = 0; d < 3; d++) sums[4 * k + d] += pull * rows[i][d];
      sums[4 * k + 3] += pull;
      error += weights[i] * distance;
    }
  };
  const moved = (center: number[], k: number): number[] =>
    sums[4 * k + 3] > 0 ? center.map((_, d) => sums[4 * k + d] / sums[4 * k + 3]) : center;
  for (let step = 0; step < STEPS; step++) {
    sums.fill(0);
    error = 0;
    await inSlices({ rows: rows.length, columns: centers.length }, task, addPulls);
    centers = centers.map(moved);
  }
  return { centers, error };
}
