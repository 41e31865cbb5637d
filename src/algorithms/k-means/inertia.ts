import { dot } from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { manyCentersSchema } from '../../core/message-schemas.js';
import { nonNegative } from '../../core/schema.js';
import { distanceOf, squaredUnit } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import type { Query, Rows } from '../../sources/rows.js';
import { findNearest, runsTuned } from '../shared/distances.js';
import { sizesOf } from '../shared/partial.js';
import { lloydSums } from './sums.js';

/** From each row's squared straight line to its centre. On the globe, it is the arcs that are squared. */
function inertiaOfRows({ table }: MemoryRows, squares: Float64Array): number {
  const { weights, sphere } = table;
  if (sphere !== 'haversine') return squaredUnit(sphere) * dot(weights, squares);
  const squaredArcs = squares.map((square) => distanceOf(square, sphere) ** 2);
  return dot(weights, squaredArcs);
}

export const arcsQuery: Query<Centers, number> = {
  name: 'arcs',
  jobSchema: manyCentersSchema,
  answerSchema: nonNegative,
  answer: async (part, job) => inertiaOfRows(part, (await findNearest(part, job)).distances),
};

/** How the rows divide among some centres. */
export interface Partition {
  readonly inertia: number;
  /** Each cluster's weight. */
  readonly weights: Float64Array;
  /** The same, but for rows on a sphere, which count by their cosine to the centre. */
  readonly sizes: Float64Array;
  readonly labels?: Int32Array;
}

/** Arcs, and distances that are scaled up for gaps, are not what the pass sums. */
const sumsInertia = ({ sphere, observed }: Summary): boolean => sphere !== 'haversine' && !observed;

/** By sums alone, so that nothing comes back for each row. */
export async function summedPartition(data: Rows, job: Centers): Promise<Partition> {
  const { sphere } = data.summary;
  const sums = await lloydSums(data, job);
  const { objective, weight: weights } = sums;
  const sizes = sizesOf(job, sums, sphere);
  if (sumsInertia(data.summary))
    return { inertia: squaredUnit(sphere) * objective[0], weights, sizes };
  let inertia = 0;
  await data.ask(
    arcsQuery,
    () => job,
    (part) => {
      inertia += part;
    },
  );
  return { inertia, weights, sizes };
}

/** For rows in memory, one pass gives the labels too. But tuned shaders sum the rows sooner than the host could. */
export async function finalPartition(data: Rows, job: Centers): Promise<Partition> {
  const sumsQuickly = runsTuned(data, job) && sumsInertia(data.summary);
  if (!(data instanceof MemoryRows) || sumsQuickly) return summedPartition(data, job);
  const { labels, distances } = await findNearest(data, job);
  const weights = new Float64Array(job.count);
  for (let row = 0; row < labels.length; row++) weights[labels[row]] += data.table.weights[row];
  const sizes = weights.slice();
  for (let row = 0; data.summary.sphere && row < labels.length; row++) {
    sizes[labels[row]] -= (data.table.weights[row] * distances[row]) / 2;
  }
  return {
    inertia: inertiaOfRows(data, distances),
    weights,
    sizes: sizes.map((size) => Math.max(size, 0)),
    labels,
  };
}
