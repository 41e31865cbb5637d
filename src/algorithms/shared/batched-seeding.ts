import { indicesOfLargest, range, total } from '../../core/arrays.js';
import type { Centers, Metric } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import type { Random } from '../../core/random.js';
import { pickRows, summarize } from '../../data/table.js';
import { hostOf, MemoryRows } from '../../sources/memory-rows.js';
import { using } from '../../sources/rows.js';
import { centersOf, distancesPass, findNearest } from './distances.js';

export interface Seeding {
  readonly clusters: number;
  /** How many rows are drawn for each that is kept. */
  readonly trials: number;
  readonly random: Random;
  readonly metric?: Metric;
}

/** A round adds at most this share of the centres. The first rounds add fewer, since their draws crowd. */
const BATCH_SHARE = 1 / 16;

/** A batch is compared with itself, which takes the square of this. */
const LARGEST_BATCH = 1024;

/** Up to this size, that takes the host less time than a GPU needs to compile for it. */
const MOST_ON_THE_HOST = 128;

/** The chosen rows as centres, repeated up to `count`, so that every round runs the same kernels. */
function repeated({ table }: MemoryRows, rows: number[], count: number, metric?: Metric): Centers {
  const filled = range(count).map((i) => rows[i % rows.length]);
  return centersOf(pickRows(table, filled), table.columns, metric);
}

/** What the rows that are nearest to each candidate would gain by it. */
async function gainsOf(
  data: MemoryRows,
  candidates: Centers,
  closest: Float64Array,
): Promise<Float64Array> {
  const { labels, distances } = await findNearest(data, candidates);
  const gains = new Float64Array(candidates.count);
  for (let row = 0; row < labels.length; row++) {
    gains[labels[row]] += data.table.weights[row] * Math.max(closest[row] - distances[row], 0);
  }
  return gains;
}

/**
 * Goes through the ranked rows, and keeps each unless one kept before it has become its closest
 * centre. Otherwise one batch would give a cluster two centres.
 */
async function spacedOut(
  data: MemoryRows,
  ranked: number[],
  closest: Float64Array,
  metric?: Metric,
): Promise<number[]> {
  const job = repeated(data, ranked, ranked.length, metric);
  const grid = { rows: job.count, columns: job.columns, values: job.centers };
  const table = await summarize(grid, undefined, data.task);
  const { backends, task } = job.count > MOST_ON_THE_HOST ? data : hostOf(data);
  const between = await using(MemoryRows.load(table, data.frame, backends, task), (rows) =>
    rows.collect(distancesPass, job),
  );
  const kept: number[] = [];
  ranked.forEach((row, i) => {
    if (kept.every((j) => between[i * job.count + j] >= closest[row])) kept.push(i);
  });
  return kept.map((i) => ranked[i]);
}

/** Greedy k-means++ that adds many centres in a round, so that some twenty rounds find any number. */
export async function batchedPlusPlus(
  data: MemoryRows,
  { clusters, trials, random, metric }: Seeding,
): Promise<Float64Array> {
  const { rows, weights } = data.table;
  const batch = Math.min(Math.ceil(BATCH_SHARE * clusters), LARGEST_BATCH);
  // So many fit in one pass on every back end.
  const candidates = Math.min(trials * batch, LIMITS.clusters);
  const closest = new Float64Array(rows).fill(Infinity);
  const chosen: number[] = [];
  for (let fresh = Array.from(random.choose(weights, 1)); ; ) {
    for (const row of fresh) chosen.push(row);
    if (chosen.length >= clusters) return pickRows(data.table, chosen.slice(0, clusters));
    const { distances } = await findNearest(data, repeated(data, fresh, batch, metric));
    for (let row = 0; row < rows; row++) closest[row] = Math.min(closest[row], distances[row]);
    const odds = closest.map((distance, row) => weights[row] * distance);
    // Once every row lies on a centre, any row will do.
    const drawn = Array.from(random.choose(total(odds) > 0 ? odds : weights, candidates));
    const gains = await gainsOf(data, repeated(data, drawn, drawn.length, metric), closest);
    const ranked = indicesOfLargest(gains, batch).map((candidate) => drawn[candidate]);
    fresh = await spacedOut(data, ranked, closest, metric);
  }
}
