import { indexOfLargest } from '../../core/arrays.js';
import type { Metric } from '../../core/jobs.js';
import type { Random } from '../../core/random.js';
import { pickRows } from '../../data/table.js';
import { hostOf, MemoryRows } from '../../sources/memory-rows.js';
import { type Rows, using } from '../../sources/rows.js';
import { batchedPlusPlus, type Seeding } from './batched-seeding.js';
import { centersOf, distancesPass } from './distances.js';
import { draw, gather, type Sample, sampleSize } from './sampling.js';

/** The sum of squared distances that would remain with each candidate added. */
function potentials(
  distances: Float64Array,
  closest: Float64Array,
  weights: Float64Array,
): Float64Array {
  const sums = new Float64Array(distances.length / closest.length);
  const trials = sums.length;
  for (let i = 0, at = 0; i < closest.length; i++) {
    const weight = weights[i];
    const before = closest[i];
    for (let t = 0; t < trials; t++) {
      const distance = distances[at++];
      sums[t] += weight * (distance < before ? distance : before);
    }
  }
  return sums;
}

/** Brings each row's distance to its closest centre, and its odds, up to date with candidate `best`. */
function addCenter(
  distances: Float64Array,
  best: number,
  weights: Float64Array,
  { closest, odds }: Record<'closest' | 'odds', Float64Array>,
): void {
  const trials = (distances.length / closest.length) | 0;
  for (let i = 0, at = best; i < closest.length; i++, at += trials) {
    if (distances[at] < closest[i]) closest[i] = distances[at];
    odds[i] = weights[i] * closest[i];
  }
}

/** Arthur and Vassilvitskii's seeding: each centre is the best of `trials` rows drawn by w·D². */
async function plusPlus(
  data: MemoryRows,
  { clusters, trials, random, metric }: Seeding,
): Promise<Float64Array> {
  const { table } = data;
  const { rows, columns, weights } = table;
  const closest = new Float64Array(rows).fill(Infinity);
  const odds = weights.slice();
  const distances = new Float64Array(rows * trials);
  const chosen: number[] = [];
  while (chosen.length < clusters) {
    // Once every row lies on a centre, any row will do.
    const candidates = random.choose(odds.some(Boolean) ? odds : weights, trials);
    // The first centre is one plain draw. Its copies keep the kernels' shapes the same.
    if (chosen.length === 0) candidates.fill(candidates[0]);
    const job = centersOf(pickRows(table, candidates), columns, metric);
    await data.each(distancesPass, job, (part, first) => distances.set(part, first * trials));
    const best = indexOfLargest(potentials(distances, closest, weights).map((sum) => -sum));
    chosen.push(candidates[best]);
    addCenter(distances, best, weights, { closest, odds });
  }
  return pickRows(table, chosen);
}

/** Up to this many centres are found one at a time, and so on the host, where that costs no round trips. */
const MOST_ONE_BY_ONE = 32;

function seed(data: MemoryRows, seeding: Seeding): Promise<Float64Array> {
  if (seeding.clusters > MOST_ONE_BY_ONE) return batchedPlusPlus(data, seeding);
  return data.onHost((rows) => plusPlus(rows, seeding));
}

/** Greedy k-means++, as in scikit-learn. Returns K×D centres, each a row of the data. */
export async function kMeansPlusPlus(
  data: Rows,
  clusters: number,
  random: Random,
  metric?: Metric,
): Promise<Float64Array> {
  const { rows, columns } = data.summary;
  const size = sampleSize(clusters);
  const trials = 2 + Math.floor(Math.log(clusters));
  const isBatched = clusters > MOST_ONE_BY_ONE;
  const seedFrom = ({ values, weights }: Sample, tries: number): Promise<Float64Array> =>
    using(MemoryRows.beside(isBatched ? data : hostOf(data), values, weights), (sample) =>
      seed(sample, { clusters, random, metric, trials: tries }),
    );
  if (rows <= 2 * size) {
    if (data instanceof MemoryRows) return seed(data, { clusters, random, metric, trials });
    return seedFrom(await gather(data), trials);
  }
  // A plain sample would miss a small, distant cluster. So a rough seeding comes first, and half
  // of the real sample is drawn by distance from it.
  const rough = await seedFrom(await draw(data, size / 4, random), 1);
  // A few centres are placed as well by half of the rows.
  const amount = isBatched ? size : size / 2;
  const sample = await draw(data, amount, random, centersOf(rough, columns, metric));
  // On a sample, trials are cheap, and twice as many rarely leave two clusters sharing a centre.
  return seedFrom(sample, isBatched ? trials : 2 * trials);
}
