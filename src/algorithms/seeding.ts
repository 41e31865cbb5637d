import type { Dataset } from '../backends/dataset.js';
import { indexOfLargest, indicesOfLargest, total } from '../core/arrays.js';
import type { Metric } from '../core/passes.js';
import type { Random } from '../core/random.js';
import { pickRows } from '../data/table.js';
import { centersOf, distancesPass, findNearest } from './distances.js';

interface Seeding {
  readonly clusters: number;
  readonly trials: number;
  readonly random: Random;
  readonly metric?: Metric;
}

/** k-means++ reads its rows once for each centre, so larger data is seeded from a sample. */
function sampleSize(clusters: number): number {
  return Math.max(8192, 8 * clusters);
}

/** The sum of squared distances that would remain with each candidate added. */
function potentials(
  distances: Float64Array,
  closest: Float64Array,
  weights: Float64Array,
): Float64Array {
  const trials = distances.length / closest.length;
  const sums = new Float64Array(trials);
  for (let i = 0; i < closest.length; i++) {
    for (let t = 0; t < trials; t++) {
      sums[t] += weights[i] * Math.min(closest[i], distances[i * trials + t]);
    }
  }
  return sums;
}

/** Arthur and Vassilvitskii's seeding: each centre is the best of `trials` rows drawn by w·D². */
async function plusPlus(
  data: Dataset,
  { clusters, trials, random, metric }: Seeding,
): Promise<Float64Array> {
  const { table } = data;
  const { rows, columns, weights } = table;
  const closest = new Float64Array(rows).fill(Infinity);
  const odds = weights.slice();
  const chosen: number[] = [];
  while (chosen.length < clusters) {
    // Once every row lies on a centre, any row will do.
    const candidates = random.choose(total(odds) > 0 ? odds : weights, trials);
    // The first centre is one plain draw. Its copies keep the kernels' shapes the same.
    if (chosen.length === 0) candidates.fill(candidates[0]);
    const job = centersOf(pickRows(table, candidates), columns, metric);
    const distances = await data.collect(distancesPass, job, trials);
    const best = indexOfLargest(potentials(distances, closest, weights).map((sum) => -sum));
    chosen.push(candidates[best]);
    for (let i = 0; i < rows; i++) {
      closest[i] = Math.min(closest[i], distances[i * trials + best]);
      odds[i] = weights[i] * closest[i];
    }
  }
  return pickRows(table, chosen);
}

/** Seeds from rows drawn by `odds`, weighted so that their sums estimate those of all rows. */
function seedFromSample(
  data: Dataset,
  odds: Float64Array,
  seeding: Seeding,
): Promise<Float64Array> {
  const { table } = data;
  const drawn = seeding.random.choose(odds, sampleSize(seeding.clusters));
  const weights = Float64Array.from(drawn, (row) => table.weights[row] / odds[row]);
  return data.beside(pickRows(table, drawn), weights, (sample) => plusPlus(sample, seeding));
}

/** Greedy k-means++, as in scikit-learn. Returns K×D centres, each a row of the data. */
export async function kMeansPlusPlus(
  data: Dataset,
  clusters: number,
  random: Random,
  metric?: Metric,
): Promise<Float64Array> {
  const { rows, columns, weights, totalWeight } = data.table;
  const seeding = { clusters, random, metric, trials: 2 + Math.floor(Math.log(clusters)) };
  if (rows <= 2 * sampleSize(clusters)) return plusPlus(data, seeding);
  // A plain sample would miss a small, distant cluster. So a rough seeding comes first, and half
  // of the real sample is drawn by distance from it.
  const rough = await seedFromSample(data, weights, { ...seeding, trials: 1 });
  const { distances } = await findNearest(data, centersOf(rough, columns, metric));
  let inertia = 0;
  for (let i = 0; i < rows; i++) inertia += weights[i] * distances[i];
  const meanDistance = inertia / totalWeight || 1;
  for (let i = 0; i < rows; i++) distances[i] = weights[i] * (1 + distances[i] / meanDistance);
  // On a sample, trials are cheap, and twice as many rarely leave two clusters sharing a centre.
  return seedFromSample(data, distances, { ...seeding, trials: 2 * seeding.trials });
}

/** Different rows, drawn in proportion to their weights (Efraimidis and Spirakis's keys). */
export function randomRows({ table }: Dataset, amount: number, random: Random): Float64Array {
  const keys = table.weights.map((weight) => weight / -Math.log(random.uniform()));
  return pickRows(table, indicesOfLargest(keys, amount));
}
