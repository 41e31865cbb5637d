import { concatenate, total } from '../../core/arrays.js';
import type { Centers, Gaussians, Metric } from '../../core/passes.js';
import type { Random } from '../../core/random.js';
import { symmetric } from '../../core/triangular.js';
import type { Rows } from '../../sources/rows.js';
import { learnMetric } from '../fuzzy-c-means/metric.js';
import { lloyd } from '../k-means/lloyd.js';
import { LLOYD_DEFAULTS } from '../k-means/options.js';
import { centersOf } from '../shared/distances.js';
import { bestOf } from '../shared/iterate.js';
import { draw, randomRows } from '../shared/sampling.js';
import { kMeansPlusPlus, sampleSize } from '../shared/seeding.js';
import { type EmState, emStep } from './em.js';
import { type CovarianceType, isDense } from './mixture.js';
import { givenStart, type MixtureSettings, shapeOf } from './options.js';

/** The distance by which a start divides the rows: as they are, scaled, or whitened. */
export type StartKind = 'euclidean' | 'diagonal' | 'mahalanobis';

/** A mixture that ignores units, or slant as well, is also started in a way that does. */
export function startKinds(type: CovarianceType): StartKind[] {
  if (isDense(type)) return ['euclidean', 'mahalanobis', 'diagonal'];
  return type === 'diag' ? ['euclidean', 'diagonal'] : ['euclidean'];
}

/** Whitened rows are equally wide in every direction, so one run of k-means often cuts the wrong way. */
const RUNS_IN_OTHER_METRICS = 4;

/** Equal Gaussians, round in the metric, so that each row belongs wholly to the nearest centre. */
function nearestOf(job: Centers, { summary }: Rows, dense: boolean): Gaussians {
  const { count, columns, centers, metric: { scales, whitening } = {} } = job;
  const spread = scales || whitening ? 1 : Math.sqrt(total(summary.variance)) || 1;
  const diagonal = scales ?? new Float64Array(columns).fill(1);
  const round = dense ? symmetric(columns, (i, j) => (i === j ? diagonal[i] : 0)) : diagonal;
  // Narrower than the data, so that gaps far below its spread do not underflow.
  const factor = (whitening?.factor ?? round).map((entry) => entry * (1e6 / spread));
  const factors = concatenate(new Array<Float64Array>(count).fill(factor));
  const offsets = new Float64Array(count);
  return { count, columns, dense, means: centers, factors, offsets, collinear: false, hard: true };
}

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
  const { values, weights } = await draw(data, size, random);
  return data.beside(values, weights, search);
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

/** What the user gave, and for the rest, the moments of a hard division of the rows. */
export async function start(
  data: Rows,
  settings: MixtureSettings,
  random: Random,
  kind: StartKind,
): Promise<EmState> {
  const { columns } = data.summary;
  const { weights, means, covariances } = givenStart(settings, columns);
  const shape = shapeOf(settings, columns);
  const lowerBound = -Infinity;
  if (weights && means && covariances) {
    return { mixture: { ...shape, weights, means, covariances }, lowerBound };
  }
  const metric = kind === 'euclidean' ? undefined : await learnMetric(kind, data);
  const centers = await startingCenters(data, settings, means, random, metric);
  const nearest = nearestOf(centersOf(centers, columns, metric), data, isDense(shape.type));
  const found = (await emStep(data, nearest, settings)).mixture;
  const mixture = {
    ...shape,
    weights: weights ?? found.weights,
    means: means ?? found.means,
    covariances: covariances ?? found.covariances,
  };
  return { mixture, lowerBound };
}
