import { columnOf, total } from '../../core/arrays.js';
import type { Centers, Metric } from '../../core/jobs.js';
import { Random } from '../../core/random.js';
import { quantile } from '../../data/bulk.js';
import type { Scaling } from '../../data/scaling.js';
import { summarize } from '../../data/table.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { type Rows, using } from '../../sources/rows.js';
import { lloyd } from '../k-means/lloyd.js';
import { LLOYD_DEFAULTS } from '../k-means/options.js';
import { centersOf } from '../shared/distances.js';
import { bestOf } from '../shared/iterate.js';
import { learnMetric } from '../shared/metric.js';
import { draw, randomRows, sampleSize } from '../shared/sampling.js';
import { kMeansPlusPlus } from '../shared/seeding.js';
import { COVARIANCE_MODELS, type CovarianceModel } from './covariance-models.js';
import { type EmState, type ExpectationMaximization } from './em.js';
import type { Mixture } from './mixture.js';
import { givenStart, type MixtureSettings, shapeFor } from './options.js';

/** The distance by which a start divides the rows: as they are, scaled, or whitened. */
type StartKind = 'euclidean' | 'diagonal' | 'mahalanobis';

/** A mixture that ignores units, or slant as well, is also started in a way that does. */
export function startKinds({ dense, round }: CovarianceModel): StartKind[] {
  if (dense) return ['euclidean', 'mahalanobis', 'diagonal'];
  return round ? ['euclidean'] : ['euclidean', 'diagonal'];
}

const METRIC_SAMPLE_ROWS = 2048;

/** A row is far if it lies this many times as far from a column's median as 95% of the rows do. */
const FAR = 5;

/** Far rows matter once they multiply a column's variance by more than this. */
const MOST_STRETCH = 1.2;

/** One far row can set a column's scale by itself. The metric then comes from a sample without it. */
async function metricOfBulk(kind: StartKind, data: Rows): Promise<Metric> {
  const { summary, task } = data;
  const { columns, observed } = summary;
  // A row with gaps cannot be whitened.
  if (observed) return learnMetric('diagonal', data);
  const { values, weights } = await draw(data, METRIC_SAMPLE_ROWS, new Random(0));
  for (let d = 0; d < columns; d++) {
    const column = columnOf(values, d, columns);
    const median = quantile(column, 0.5);
    const gaps = column.map((value) => Math.abs(value - median));
    const reach = FAR * quantile(gaps, 0.95);
    gaps.forEach((gap, row) => {
      if (reach > 0 && gap > reach) weights[row] = 0;
    });
  }
  // In many columns with long tails, most rows are far in one or another.
  if (total(weights) < METRIC_SAMPLE_ROWS / 2) return learnMetric(kind, data);
  const { variance } = await summarize({ rows: weights.length, columns, values }, weights, task);
  const isStretched = summary.variance.some((all, d) => all > MOST_STRETCH * variance[d]);
  if (!isStretched) return learnMetric(kind, data);
  return using(MemoryRows.beside(data, values, weights), (bulk) => learnMetric(kind, bulk));
}

/** A search starts many fits on the same rows, and their metrics are the same for all of them. */
const knownMetrics = new WeakMap<Rows, Partial<Record<StartKind, Metric>>>();

async function metricFor(kind: StartKind, data: Rows): Promise<Metric | undefined> {
  if (kind === 'euclidean') return undefined;
  const known = knownMetrics.get(data) ?? {};
  known[kind] ??= await metricOfBulk(kind, data);
  knownMetrics.set(data, known);
  return known[kind];
}

/** Whitened rows are equally wide in every direction, so one run of k-means often cuts the wrong way. */
const RUNS_IN_OTHER_METRICS = 4;

/** Those runs need only find the right way to cut, for which this many rows of a cluster are plenty. */
const ROWS_PER_CLUSTER = 512;

async function kMeansInMetric(
  data: Rows,
  clusters: number,
  random: Random,
  metric: Metric,
): Promise<Float64Array> {
  const { rows, columns } = data.summary;
  const search = async (some: Rows): Promise<Float64Array> => {
    const run = async (): ReturnType<typeof lloyd> => {
      const seeds = centersOf(
        await kMeansPlusPlus(some, clusters, random, metric),
        columns,
        metric,
      );
      return lloyd(some, seeds, { ...LLOYD_DEFAULTS, task: data.task });
    };
    return (await bestOf(RUNS_IN_OTHER_METRICS, run, ({ objective }) => objective)).state.centers;
  };
  const size = sampleSize(clusters);
  if (rows <= 2 * size) return search(data);
  const amount = Math.min(size, Math.max(METRIC_SAMPLE_ROWS, ROWS_PER_CLUSTER * clusters));
  const { values, weights } = await draw(data, amount, random);
  return using(MemoryRows.beside(data, values, weights), search);
}

async function startingCenters(
  data: Rows,
  { nComponents, initParams }: MixtureSettings,
  givenMeans: Float64Array | undefined,
  random: Random,
  metric?: Metric,
): Promise<Float64Array> {
  if (!givenMeans && initParams === 'randomFromData') return randomRows(data, nComponents, random);
  if (metric && initParams === 'kmeans') return kMeansInMetric(data, nComponents, random, metric);
  const seeds = givenMeans ?? (await kMeansPlusPlus(data, nComponents, random, metric));
  if (!givenMeans && initParams === 'k-means++') return seeds;
  const first = centersOf(seeds, data.summary.columns);
  return (await lloyd(data, first, { ...LLOYD_DEFAULTS, task: data.task })).state.centers;
}

/** The centres of a fit's first start, its second, and so on. Ask for them in that order. */
export type Starts = (attempt: number) => Promise<Centers>;

/** Each start is found once, so that the candidates of a search can share it. */
export function startsOf(
  data: Rows,
  settings: MixtureSettings,
  scaling?: Scaling,
  random = new Random(settings.randomState),
  kinds = startKinds(COVARIANCE_MODELS[settings.covarianceType]),
): Starts {
  const { columns, mean } = data.summary;
  const shape = shapeFor(settings, data.summary);
  const { means } = givenStart(settings, shape.columns, scaling);
  // Given means say nothing of the levels.
  const given =
    means &&
    new Float64Array(shape.count * columns).map((_, at) => {
      const [m, d] = [Math.floor(at / columns), at % columns];
      return d < shape.columns ? means[m * shape.columns + d] : mean[d];
    });
  const find = async (kind: StartKind): Promise<Centers> => {
    const metric = await metricFor(kind, data);
    return centersOf(await startingCenters(data, settings, given, random, metric), columns, metric);
  };
  const found: Promise<Centers>[] = [];
  return (attempt) => (found[attempt] ??= find(kinds[attempt % kinds.length]));
}

/** What the user gave, and for the rest, what `find` gives. */
export async function start(
  { data, settings }: ExpectationMaximization<Mixture>,
  find: () => Promise<Mixture>,
  scaling?: Scaling,
): Promise<EmState> {
  const { categories, ...shape } = shapeFor(settings, data.summary);
  const { weights, means, covariances } = givenStart(settings, shape.columns, scaling);
  const lowerBound = -Infinity;
  if (weights && means && covariances && !categories) {
    return { mixture: { ...shape, weights, means, covariances }, lowerBound };
  }
  const found = await find();
  const mixture = {
    ...found,
    weights: weights ?? found.weights,
    means: means ?? found.means,
    covariances: covariances ?? found.covariances,
  };
  return { mixture, lowerBound };
}
