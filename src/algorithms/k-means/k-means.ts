import type { Foresight } from '../../backends/backend.js';
import type { Demand } from '../../backends/choice.js';
import { InputError } from '../../core/errors.js';
import type { Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { Random } from '../../core/random.js';
import { arrayCopy, figureSchema, parse } from '../../core/schema.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import type { DataRecord, Keyed } from '../../data/forms.js';
import type { ResultMatrix } from '../../data/result-matrix.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Data } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import { CentersModel } from '../shared/centers-model.js';
import {
  type CenterParameters,
  type CentersState,
  centerReport,
  centersState,
  readCenters,
  readPoints,
  reportBatch,
} from '../shared/centers-state.js';
import { allDistances, centersOf, nearestLabels } from '../shared/distances.js';
import { type GivenCenters, readGivenCenters } from '../shared/given-centers.js';
import { bestOf } from '../shared/iterate.js';
import type { Learned } from '../shared/model.js';
import { checkEnoughRows, fitWork } from '../shared/options.js';
import { movedByBatch, sizesOf } from '../shared/partial.js';
import { type LoadOptions, loadModel } from '../shared/saving.js';
import { kMeansPlusPlus } from '../shared/seeding.js';
import { fromSphere } from '../shared/spherical.js';
import { foreseeKMeans } from './foresight.js';
import { finalPartition, type Partition, summedPartition } from './inertia.js';
import { lloyd } from './lloyd.js';
import { checkOptions, type KMeansOptions, type KMeansSettings } from './options.js';
import { lloydSums } from './sums.js';

type KMeansResults = { readonly inertia: number };

function emptyClusterWarnings(weights: Float64Array): Warning[] {
  const used = weights.filter((weight) => weight > 0).length;
  if (used === weights.length) return [];
  const message =
    `Only ${used} of the ${weights.length} clusters have rows: the data may have ` +
    'fewer distinct rows than that. Lower nClusters.';
  return [{ code: 'degenerate', message }];
}

/** k-means by Lloyd's algorithm. */
export class KMeans<Key extends string = string> extends CentersModel<
  KMeansSettings,
  KMeansResults,
  CenterParameters,
  Key
> {
  constructor(options?: KMeansOptions<Key>) {
    super('KMeans', checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify` or `--save`: as text, bytes or parsed. */
  static load(json: string | object, options?: LoadOptions): KMeans {
    return loadModel('KMeans', json, options, (saved) => {
      const model = new KMeans(saved.options);
      const entries = { centers: arrayCopy(), inertia: figureSchema() };
      const { centers, inertia } = parse('KMeans', entries, saved.parameters, 'parameter');
      const job = readCenters(centers, 'centers', model.settings.nClusters);
      return model.restore(centersState(job, model.sphere, { inertia }), saved);
    });
  }

  /** Takes centres that were found elsewhere. Its `inertia` is NaN until it is fitted. */
  static fromParameters<Key extends string = string>(
    parameters: GivenCenters,
    options?: Omit<KMeansOptions<Key>, 'nClusters'>,
  ): KMeans<Key> {
    const given = readGivenCenters('KMeans', parameters, options, checkOptions);
    const model = new KMeans(given.settings as KMeansOptions<Key>);
    return model.restore(centersState(given.centers, model.sphere, { inertia: NaN }), given);
  }

  /** The weighted sum of the training rows' squared distances to their centres, or of 1 − cos. */
  get inertia(): number {
    return this.state.parameters.inertia;
  }

  /** Goes on from the present state, or starts one. Earlier rows keep their say, unless `halfLife` fades it. */
  partialFit<Row extends DataRecord>(
    batch: Data<Keyed<Row, Key>>,
    options?: FitOptions<CenterParameters>,
  ): Promise<this> {
    return this.fitBatch(batch, options, async ({ data, state, earlier, scaling, onProgress }) => {
      const { sphere } = this;
      const sums = await lloydSums(data, state.job);
      const { moved, sizes } = movedByBatch(state.job, earlier, sums, sphere);
      await reportBatch(onProgress, moved, sums, sphere, scaling);
      return { state: await this.stateOf(data, moved, await finalPartition(data, moved)), sizes };
    });
  }

  /** N×K: each row's distance to each centre. */
  transform(data: Data, options?: CallOptions): Promise<ResultMatrix> {
    return this.perRow(data, options, async (rows, { job }) => {
      const distances = this.toDistances(await allDistances(rows, job));
      const { resultMatrix } = await import('../../data/ml-matrix.js');
      return resultMatrix(distances, job.count);
    });
  }

  /** The inertia of `data`, negated so that higher is better. */
  score(data: Data, options?: WeightedOptions): Promise<number> {
    return this.overRows(data, options, async (rows, { job }) => {
      return -(await summedPartition(rows, job)).inertia;
    });
  }

  protected assess(summary: Summary): Demand {
    const { nClusters, centersInit } = this.settings;
    checkEnoughRows('nClusters', nClusters, summary);
    if (summary.observed && nClusters > LIMITS.clusters) {
      throw new InputError(
        `With missing cells, nClusters may reach ${LIMITS.clusters}. Lower it, or fill them in.`,
      );
    }
    if (nClusters * summary.columns > LIMITS.centerValues) {
      throw new InputError(
        `nClusters × columns may reach ${LIMITS.centerValues}, but is ${nClusters} × ` +
          `${summary.columns}. Lower nClusters, or reduce the columns (with PCA, say).`,
      );
    }
    if (centersInit) readPoints(centersInit, 'centersInit', this.settings, summary.columns);
    return { work: fitWork(this.settings, summary.rows * nClusters * (summary.columns + 2)) };
  }

  protected override foresee({ sphere }: Summary, target: Target): ReturnType<Foresight> {
    return foreseeKMeans(this.settings.nClusters, target, sphere);
  }

  protected async learn(
    data: Rows,
    onProgress: FitOptions<CenterParameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<CentersState<KMeansResults>>> {
    const { nClusters, centersInit, nInit, maxIter, tol, randomState } = this.settings;
    const { columns, sphere } = data.summary;
    const random = new Random(randomState);
    const report = centerReport(onProgress, maxIter, sphere, scaling);
    const given =
      this.warmState?.job ??
      (centersInit && readPoints(centersInit, 'centersInit', this.settings, columns, scaling));
    const best = await bestOf(
      given ? 1 : nInit,
      async () => {
        const start = given ?? centersOf(await kMeansPlusPlus(data, nClusters, random), columns);
        const outcome = await lloyd(data, start, { maxIter, tol, task: data.task, report });
        return { ...outcome, ...(await finalPartition(data, outcome.state)) };
      },
      ({ inertia }) => inertia,
    );
    const state = await this.stateOf(data, best.state, best);
    // Only the sums tell how many of a cluster's cells were observed.
    const sizes = data.summary.observed
      ? sizesOf(best.state, await lloydSums(data, best.state))
      : best.sizes;
    return { ...best, state, sizes, warnings: emptyClusterWarnings(best.weights) };
  }

  private async stateOf(
    data: Rows,
    job: Centers,
    partition: Partition,
  ): Promise<CentersState<KMeansResults>> {
    const { sphere } = this;
    const labels =
      partition.labels ?? (data.keepsLabels ? await nearestLabels(data, job) : undefined);
    return centersState(fromSphere(job, sphere), sphere, { inertia: partition.inertia }, labels);
  }
}
