import { dot, rowOf } from '../../core/arrays.js';
import type { CenterSums, Centers } from '../../core/jobs.js';
import type { Warning } from '../../core/types.js';
import type { Sphere } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';
import { normalize } from './spherical.js';
import { weightedMeans } from './weighted-sums.js';

// `partialFit` keeps no rows. A cluster's parameters are averages over its earlier rows, so with its
// size, the weight behind those averages, they give back the sums to which a batch's are added.

/** The rows that each cluster stands for in a model that does not know. */
const ASSUMED_ROWS = 100;

export const UNKNOWN_SIZES: Warning = {
  code: 'fallback',
  message:
    'This model does not know how many rows it came from, so partialFit assumes ' +
    `${ASSUMED_ROWS} for each cluster. To give the earlier rows their true say, fit them once more.`,
};

/** A cluster that has faded to this many rows fades no more, and so keeps its place and its shape. */
const LEAST_ROWS = 1e-6;

/** The say that the earlier rows have beside this batch. */
export function fadedSizes(
  sizes: Float64Array | undefined,
  shares: Float64Array,
  halfLife: number,
  { totalWeight, weightedRows }: Summary,
): Float64Array {
  const oneRow = totalWeight / weightedRows;
  const kept = 2 ** (-totalWeight / halfLife);
  const known = sizes ?? shares.map((share) => share * shares.length * ASSUMED_ROWS * oneRow);
  return known.map((size) => Math.max(size * kept, Math.min(size, LEAST_ROWS * oneRow)));
}

/** Where there are gaps, `missed` is their weight in each cell, and `deviation` is scaled up for them. */
type Sums = CenterSums & { readonly missed?: Float64Array };

function observedWeight({ weight, missed }: Sums, at: number, columns: number): number {
  return Math.max(weight[Math.floor(at / columns)] - (missed?.[at] ?? 0), 0);
}

/**
 * With gaps, each of a centre's columns has a size of its own. On a sphere, rows add up as vectors,
 * and a size is the length of their sum along the centre.
 */
export function sizesOf({ columns, centers }: Centers, sums: Sums, sphere?: Sphere): Float64Array {
  const { weight, deviation, missed } = sums;
  if (!sphere) return missed?.map((_, at) => observedWeight(sums, at, columns)) ?? weight;
  return weight.map((sum, k) =>
    Math.max(sum + dot(rowOf(deviation, k, columns), rowOf(centers, k, columns)), 0),
  );
}

interface Moved {
  readonly moved: Centers;
  readonly sizes: Float64Array;
}

/** The same as `movedByBatch`, with a size for each cell. */
function movedByCells(job: Centers, earlier: Float64Array, sums: Sums): Moved {
  const { columns, centers } = job;
  const means = weightedMeans(centers, sums);
  const own = centers.map((_, at) => observedWeight(sums, at, columns));
  const cellsASize = centers.length / earlier.length;
  const sizes = own.map((size, at) => size + earlier[Math.floor(at / cellsASize)]);
  const moved = centers.map(
    (center, at) => center + (own[at] / sizes[at] || 0) * (means[at] - center),
  );
  return { moved: { ...job, centers: moved }, sizes };
}

/**
 * Sculley, "Web-scale k-means clustering" (2010): each centre moves to the mean of its earlier rows,
 * which deviate from it by nothing in all, and of the batch's.
 */
export function movedByBatch(
  job: Centers,
  earlier: Float64Array,
  sums: Sums,
  sphere?: Sphere,
): Moved {
  const { count, columns } = job;
  if (sums.missed || earlier.length > count) return movedByCells(job, earlier, sums);
  const all = sums.weight.map((sum, k) => sum + earlier[k]);
  const means = weightedMeans(job.centers, { ...sums, weight: all });
  const lengthOf = (mean: Float64Array): number => (sphere ? Math.sqrt(dot(mean, mean)) : 1);
  const sizes = all.map((size, k) => size * lengthOf(rowOf(means, k, columns)));
  return { moved: { ...job, centers: normalize(means, job, sphere) }, sizes };
}
