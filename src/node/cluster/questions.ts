import * as v from 'valibot';
import type {
  CenterSums,
  Centers,
  FuzzyJob,
  FuzzyStatistics,
  Gaussians,
  Moments,
  MomentsJob,
} from '../../core/passes.js';
import type { Entries } from '../../core/schema.js';
import * as library from '../library.js';
import { LIMITS, type Question, type Sample, type Summary } from '../library.js';
import { floats, nonNegative, type Schema, sizedBy, whole } from './wire.js';

/** A question that may cross the network, and the shapes that its job and its answer must have. */
export interface Known<Job = unknown, Answer = unknown> {
  readonly question: Question<Job, Answer>;
  job(shard: Summary): Schema<Job>;
  answer(job: Job, shard: Summary): Schema<Answer>;
}

function known<Job, Answer>(
  question: Question<Job, Answer>,
  job: (shard: Summary) => Schema<NoInfer<Job>>,
  answer: (job: Job, shard: Summary) => Schema<NoInfer<Answer>>,
): Known {
  return { question, job, answer } as Known;
}

const MOST_DRAWS = library.sampleSize(LIMITS.clusters);

/** A weight of 0, or a row far from every component, has a logarithm of −∞. */
const isLogarithm = (value: number): boolean => value < Infinity;

function centersWith<Job extends Centers>(more: v.ObjectEntries): (shard: Summary) => Schema<Job> {
  return ({ columns }) => {
    const metric = v.strictObject({
      manhattan: v.optional(v.boolean()),
      scales: v.optional(floats(columns)),
      whitening: v.optional(
        v.strictObject({ factor: floats(columns ** 2), origin: floats(columns) }),
      ),
    });
    return sizedBy('count', LIMITS.clusters, (count) =>
      v.strictObject({
        count: v.literal(count),
        columns: v.literal(columns),
        centers: floats(count * columns),
        metric: v.optional(metric),
        ...more,
      }),
    ) as Schema<unknown> as Schema<Job>;
  };
}

const centers = centersWith({});
const fuzzyJob = centersWith<FuzzyJob>({ fuzziness: v.pipe(v.number(), v.gtValue(1)) });

function gaussians({ columns }: Summary): Schema<Gaussians> {
  const shaped = (count: number, dense: boolean): Schema<Gaussians> =>
    v.strictObject({
      count: v.literal(count),
      columns: v.literal(columns),
      dense: v.literal(dense),
      means: floats(count * columns),
      factors: floats(count * columns * (dense ? columns : 1)),
      offsets: floats(count, isLogarithm),
      collinear: v.boolean(),
      hard: v.optional(v.boolean()),
    });
  return sizedBy<Gaussians>('count', LIMITS.clusters, (count) =>
    v.lazy((job) => shaped(count, (job as Gaussians).dense === true)),
  );
}

function momentsJob(shard: Summary): Schema<MomentsJob> {
  return v.pipe(
    v.strictObject({ gaussians: gaussians(shard), anchors: floats() }),
    v.check((job) => job.anchors.length === job.gaussians.means.length),
  );
}

function centerSums({ count, columns }: Pick<Centers, 'count' | 'columns'>): Entries<CenterSums> {
  return { weight: floats(count), deviation: floats(count * columns) };
}

function fuzzySums(job: FuzzyJob): Schema<FuzzyStatistics> {
  return v.strictObject({ ...centerSums(job), objective: floats(1), crispness: floats(1) });
}

function moments({ gaussians: job }: MomentsJob): Schema<Moments> {
  const scatter = floats(job.factors.length);
  return v.strictObject({ ...centerSums(job), scatter, logLikelihood: floats(1, isLogarithm) });
}

function sample(rows: number, { columns }: Summary): Schema<Sample> {
  return v.strictObject({ values: floats(rows * columns), weights: floats(rows) });
}

/** Everything that a worker will do. A message names one of these, and so carries no code. */
export const QUESTIONS: ReadonlyMap<string, Known> = new Map(
  Object.entries({
    fused: known(library.fusedPass, momentsJob, moments),
    staged: known(library.stagedPass, momentsJob, moments),
    likelihood: known(library.likelihoodPass, gaussians, () =>
      v.strictObject({ logLikelihood: floats(1, isLogarithm), classified: floats(1, isLogarithm) }),
    ),
    lloyd: known(library.lloydPass, centers, (job) =>
      v.strictObject({ ...centerSums(job), objective: floats(1) }),
    ),
    fuzzy: known(library.fuzzyPass, fuzzyJob, fuzzySums),
    fuzzyOnHost: known(library.fuzzySumsOnHost, fuzzyJob, fuzzySums),
    products: known(
      library.productsAbout,
      ({ columns }) => (columns <= LIMITS.denseColumns ? floats(columns) : v.never()),
      ({ length }) => v.strictObject({ products: floats(length ** 2) }),
    ),
    farthest: known(
      library.farthestInPart,
      centersWith({ amount: whole(1, LIMITS.clusters) }),
      ({ count, columns, amount }) => {
        const row = v.strictObject({
          values: floats(columns),
          weight: nonNegative,
          label: whole(0, count - 1),
          distance: nonNegative,
        });
        return v.pipe(v.array(row), v.maxLength(amount));
      },
    ),
    draw: known(
      library.drawInPart,
      (shard) =>
        v.strictObject({
          fractions: v.pipe(
            floats(),
            v.check(({ length }) => length <= MOST_DRAWS),
          ),
          from: v.optional(centers(shard)),
          meanDistance: v.optional(nonNegative),
        }),
      ({ fractions }, shard) => sample(fractions.length, shard),
    ),
    largestKeys: known(
      library.largestKeysInPart,
      () =>
        v.strictObject({ amount: whole(1, LIMITS.clusters), seed: whole(0), firstRow: whole(0) }),
      ({ amount }, shard) => sample(Math.min(amount, shard.rows), shard),
    ),
    whole: known(
      library.wholePart,
      ({ rows }) => (rows <= 2 * MOST_DRAWS ? v.undefined() : v.never()),
      (_, shard) => sample(shard.rows, shard),
    ),
  }),
);

export function nameOf(question: unknown): [string, Known] {
  const entry = [...QUESTIONS].find(([, { question: own }]) => own === question);
  if (!entry) throw new TypeError('A cluster was asked a question that its workers do not know.');
  return entry;
}
