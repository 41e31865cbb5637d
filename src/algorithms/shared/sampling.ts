import * as v from 'valibot';
import {
  concatenate,
  dot,
  indicesOfLargest,
  range,
  rowOf,
  runningTotals,
  total,
} from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { floats, manyCentersSchema } from '../../core/message-schemas.js';
import { indicesAt, type Random, uniformAt } from '../../core/random.js';
import { nonNegative, type Schema, wholeNumber } from '../../core/schema.js';
import { inSlices } from '../../data/grid.js';
import { pickCells, pickRows, type Summary } from '../../data/table.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import type { Query, Rows } from '../../sources/rows.js';
import { findNearest } from './distances.js';

/** Rows drawn from all parts. The same seed draws the same rows, however they are divided. */

export interface Sample {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

/** k-means++ reads its rows once for each centre, so larger data is seeded from a sample. */
export function sampleSize(clusters: number): number {
  return Math.max(8192, 8 * clusters);
}

export function sampleSchema(rows: number, { columns, observed }: Summary): Schema<Sample> {
  const isCell = (value: number): boolean => Number.isFinite(observed ? value || 0 : value);
  return v.strictObject({ values: floats(rows * columns, isCell), weights: floats(rows) });
}

/** All of a part, if it is small. */
export const wholeQuery: Query<undefined, Sample> = {
  name: 'whole',
  jobSchema: ({ rows }) =>
    rows <= 2 * sampleSize(LIMITS.kMeansClusters) ? v.undefined() : v.never(),
  answerSchema: (_, part) => sampleSchema(part.rows, part),
  answer: async ({ table }) => ({
    values: pickCells(table, range(table.rows)),
    weights: table.weights.slice(),
  }),
};

export function joined(samples: readonly Sample[]): Sample {
  return {
    values: concatenate(samples.map(({ values }) => values)),
    weights: concatenate(samples.map(({ weights }) => weights)),
  };
}

/** Copies all the rows into memory. It is only for small data. */
export async function gather(data: Rows): Promise<Sample> {
  const samples: Sample[] = [];
  await data.ask(
    wholeQuery,
    () => undefined,
    (sample) => samples.push(sample),
  );
  return joined(samples);
}

/** A row's odds are its weight w, or, at a distance d from some centres, w·(1 + d / the mean d). */
interface DrawJob {
  /** Where each draw falls, as a fraction of the part's total odds. */
  readonly fractions: Float64Array;
  readonly from?: Centers;
  /** The mean d of all rows. By default it is that of the part's rows. */
  readonly meanDistance?: number;
}

async function oddsOf(part: MemoryRows, { from, meanDistance }: DrawJob): Promise<Float64Array> {
  const { rows, weights, totalWeight } = part.table;
  if (!from) return weights;
  const { distances } = await findNearest(part, from);
  await part.task.checkpoint();
  const unit = (meanDistance ?? dot(weights, distances) / totalWeight) || 1;
  await inSlices({ rows, columns: 1 }, part.task, (first, end) => {
    for (let i = first; i < end; i++) distances[i] = weights[i] * (1 + distances[i] / unit);
  });
  return distances;
}

/** Draws rows of a part. A row that was twice as likely to be drawn gets half the weight. */
export const drawQuery: Query<DrawJob, Sample> = {
  name: 'draw',
  jobSchema: (part) =>
    v.strictObject({
      fractions: v.pipe(
        floats(),
        v.check(({ length }) => length <= sampleSize(LIMITS.kMeansClusters)),
      ),
      from: v.optional(manyCentersSchema(part)),
      meanDistance: v.optional(nonNegative()),
    }),
  answerSchema: ({ fractions }, part) => sampleSchema(fractions.length, part),
  async answer(part, job) {
    const { table, task } = part;
    const odds = await oddsOf(part, job);
    await task.checkpoint();
    const drawn = indicesAt(odds, job.fractions);
    await task.checkpoint();
    const weights = new Float64Array(drawn).map((row) => table.weights[row] / odds[row]);
    return { values: pickCells(table, drawn), weights };
  },
};

/** The weighted sum of a part's distances from its nearest centres. */
export const inertiaQuery: Query<Centers, number> = {
  name: 'inertia',
  jobSchema: manyCentersSchema,
  answerSchema: () => v.pipe(v.number(), v.minValue(0)),
  answer: async (part, job) => dot(part.table.weights, (await findNearest(part, job)).distances),
};

/** Each part's total odds. One part alone needs no pass for that: it gets every draw. */
async function oddsOfParts(
  data: Rows,
  from?: Centers,
): Promise<{ odds: Float64Array; meanDistance?: number }> {
  const weights = Float64Array.from(data.parts, ({ totalWeight }) => totalWeight);
  if (!from || weights.length === 1) return { odds: weights };
  const inertias = new Float64Array(weights.length);
  await data.ask(
    inertiaQuery,
    () => from,
    (inertia, part) => {
      inertias[part] = inertia;
    },
  );
  const meanDistance = total(inertias) / data.summary.totalWeight || 1;
  const odds = weights.map((weight, part) => weight + inertias[part] / meanDistance);
  return { odds, meanDistance };
}

/** Draws with replacement, and weights the rows so that their sums estimate those of all rows. */
export async function draw(
  data: Rows,
  amount: number,
  random: Random,
  from?: Centers,
): Promise<Sample> {
  const { columns } = data.summary;
  if (data instanceof MemoryRows) {
    return data.answer(drawQuery, { fractions: random.fractions(amount), from });
  }
  const { odds, meanDistance } = await oddsOfParts(data, from);
  const ends = runningTotals(odds);
  const fractions = random.fractions(amount);
  const drawsOf = data.parts.map((): number[] => []);
  indicesAt(odds, fractions).forEach((part, at) => {
    drawsOf[part].push(at);
  });
  const jobOf = (part: number): DrawJob => {
    const start = part > 0 ? ends[part - 1] : 0;
    const within = (at: number): number =>
      Math.min((fractions[at] * ends[ends.length - 1] - start) / (ends[part] - start), 1);
    return { fractions: Float64Array.from(drawsOf[part], within), from, meanDistance };
  };
  const sample = { values: new Float64Array(amount * columns), weights: new Float64Array(amount) };
  await data.ask(drawQuery, jobOf, ({ values, weights }, part) => {
    drawsOf[part].forEach((at, i) => {
      sample.values.set(rowOf(values, i, columns), at * columns);
      sample.weights[at] = weights[i];
    });
  });
  return sample;
}

interface KeyJob {
  readonly amount: number;
  readonly seed: number;
  readonly firstRow: number;
}

function heaviest(
  rows: Parameters<typeof pickRows>[0],
  keys: Float64Array,
  amount: number,
): Sample {
  const chosen = indicesOfLargest(keys, amount);
  return {
    values: pickRows(rows, chosen),
    weights: Float64Array.from(chosen, (row) => keys[row]),
  };
}

/** The rows with the largest of Efraimidis and Spirakis's keys, with those keys as their weights. */
export const largestKeysQuery: Query<KeyJob, Sample> = {
  name: 'largest keys',
  jobSchema: () =>
    v.strictObject({
      amount: wholeNumber(1, LIMITS.clusters),
      seed: wholeNumber(0),
      firstRow: wholeNumber(0),
    }),
  answerSchema: ({ amount }, part) => sampleSchema(Math.min(amount, part.rows), part),
  async answer({ table, task }, { amount, seed, firstRow }) {
    const { rows, weights } = table;
    const keys = new Float64Array(rows);
    // A key takes about as long as reading eight values.
    await inSlices({ rows, columns: 8 }, task, (first, end) => {
      for (let i = first; i < end; i++)
        keys[i] = weights[i] / -Math.log(uniformAt(seed, firstRow + i));
    });
    await task.checkpoint();
    return heaviest(table, keys, amount);
  },
};

/** Different rows, drawn in proportion to their weights. */
export async function randomRows(
  data: Rows,
  amount: number,
  random: Random,
): Promise<Float64Array> {
  const seed = Math.floor(random.uniform() * 2 ** 32);
  const ends = runningTotals(data.parts.map(({ rows }) => rows));
  let best = joined([]);
  await data.ask(
    largestKeysQuery,
    (part) => ({ amount, seed, firstRow: ends[part] - data.parts[part].rows }),
    (found) => {
      const { values, weights } = joined([best, found]);
      best = heaviest({ values, columns: data.summary.columns }, weights, amount);
    },
  );
  return best.values;
}
