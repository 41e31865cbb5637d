import type { Demand } from '../../backends/choice.js';
import { InputError } from '../../core/errors.js';
import type { Centers, FuzzyJob, FuzzyStatistics, Metric } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { Random } from '../../core/random.js';
import { arrayCopy, figureSchema, numberOrNull, parse } from '../../core/schema.js';
import type { CallOptions, FitOptions } from '../../core/types.js';
import type { DataRecord, Keyed } from '../../data/forms.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import { lloyd } from '../k-means/lloyd.js';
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
import { centersOf, nearestLabels } from '../shared/distances.js';
import { type GivenCenters, readGivenCenters } from '../shared/given-centers.js';
import { bestOf, Iterations } from '../shared/iterate.js';
import { learnMetric, metricRows, readMetric } from '../shared/metric.js';
import type { Learned } from '../shared/model.js';
import { checkEnoughRows, fitWork } from '../shared/options.js';
import { movedByBatch, sizesOf } from '../shared/partial.js';
import { type LoadOptions, loadModel } from '../shared/saving.js';
import { kMeansPlusPlus } from '../shared/seeding.js';
import { fromSphere } from '../shared/spherical.js';
import { fuzzyIteration, fuzzySums } from './iteration.js';
import { checkOptions, type FuzzyCMeansOptions, type FuzzySettings } from './options.js';
import { membershipPass } from './passes.js';
import { type Validity, validity } from './validity.js';

const NAME = 'FuzzyCMeans';

type FuzzyResults = Validity & { readonly metric: number[][] };

/** Bezdek's fuzzy c-means: each row belongs to every cluster, by a degree from 0 to 1. */
export class FuzzyCMeans<Key extends string = string> extends CentersModel<
  FuzzySettings,
  FuzzyResults,
  CenterParameters,
  Key
> {
  constructor(options?: FuzzyCMeansOptions<Key>) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify` or `--save`: as text, bytes or parsed. */
  static load(json: string | object, options?: LoadOptions): FuzzyCMeans {
    return loadModel(NAME, json, options, (saved) => {
      const model = new FuzzyCMeans(saved.options);
      const entries = {
        centers: arrayCopy(),
        objective: figureSchema(),
        partitionCoefficient: figureSchema(),
        xieBeni: numberOrNull(Infinity),
        metric: arrayCopy(),
      };
      const { centers, ...indices } = parse(NAME, entries, saved.parameters, 'parameter');
      const job = readCenters(centers, 'centers', model.settings.nClusters);
      const metric = readMetric(model.settings.metric, indices.metric, job.columns);
      const state = centersState({ ...job, metric }, model.sphere, {
        ...indices,
        metric: metricRows(metric),
      });
      return model.restore(state, saved);
    });
  }

  /** Takes centres that were found elsewhere. Its `objective` is NaN until it is fitted. */
  static fromParameters<Key extends string = string>(
    parameters: GivenCenters,
    options?: Omit<FuzzyCMeansOptions<Key>, 'nClusters'>,
  ): FuzzyCMeans<Key> {
    const given = readGivenCenters(NAME, parameters, options, checkOptions);
    const { metric } = given.settings;
    if (metric === 'diagonal' || metric === 'mahalanobis') {
      throw new InputError(
        `${NAME}.fromParameters: metric '${metric}' is learned from rows. Fit with centersInit instead.`,
      );
    }
    const model = new FuzzyCMeans(given.settings as FuzzyCMeansOptions<Key>);
    const job = { ...given.centers, metric: readMetric(metric, [], given.centers.columns) };
    const results = { objective: NaN, partitionCoefficient: NaN, xieBeni: Infinity, metric: [] };
    return model.restore(centersState(job, model.sphere, results), given);
  }

  /** Σw·u^m·d, over the training rows and the final centres. */
  get objective(): number {
    return this.state.parameters.objective;
  }

  /** The mean of Σu²: 1 for a crisp partition, and 1/K for one that says nothing. */
  get partitionCoefficient(): number {
    return this.state.parameters.partitionCoefficient;
  }

  /** The mean objective over the least distance between centres. Lower is better. */
  get xieBeni(): number {
    return this.state.parameters.xieBeni;
  }

  /** Goes on from the present state, or starts one. Earlier rows keep their say, unless `halfLife` fades it. */
  async partialFit<Row extends DataRecord>(
    batch: Data<Keyed<Row, Key>>,
    options?: FitOptions<CenterParameters>,
  ): Promise<this> {
    const { metric, fuzziness } = this.settings;
    if (metric === 'manhattan') {
      throw new InputError(
        `${NAME}.partialFit: the medians of metric 'manhattan' need all rows at once. Use fit, or another metric.`,
      );
    }
    return this.fitBatch(batch, options, async ({ data, state, earlier, scaling, onProgress }) => {
      const sums = await fuzzySums(data, { ...state.job, fuzziness });
      const { moved, sizes } = movedByBatch(state.job, earlier, sums, this.sphere);
      await reportBatch(onProgress, moved, sums, this.sphere, scaling);
      const job = { ...moved, fuzziness };
      return { state: (await this.concluded(data, job, await fuzzySums(data, job))).state, sizes };
    });
  }

  /** N×K: each row's memberships, which sum to 1. */
  memberships(data: Data, options?: CallOptions): Promise<ResultMatrix> {
    return this.perRow(data, options, async (rows, state) => {
      const job = { ...state.job, fuzziness: this.settings.fuzziness };
      return resultMatrix(await rows.collect(membershipPass, job), job.count);
    });
  }

  protected assess(summary: Summary): Demand {
    const { nClusters, centersInit, metric } = this.settings;
    const { rows, columns } = summary;
    checkEnoughRows('nClusters', nClusters, summary);
    if (centersInit) readPoints(centersInit, 'centersInit', this.settings, columns);
    if (metric === 'mahalanobis' && columns > LIMITS.denseColumns) {
      throw new InputError(
        `metric 'mahalanobis' takes up to ${LIMITS.denseColumns} columns, but the data has ` +
          `${columns}. Use 'diagonal', or fewer columns.`,
      );
    }
    if (metric === 'manhattan' && rows * nClusters > LIMITS.hostCells) {
      throw new InputError(
        `metric 'manhattan' takes rows × nClusters up to ${LIMITS.hostCells}. Fit a sample of the rows.`,
      );
    }
    return { work: fitWork(this.settings, 2 * rows * nClusters * (columns + 4)) };
  }

  /** A median is no sum. */
  protected override needsMemory(): string | undefined {
    return this.settings.metric === 'manhattan' ? "metric 'manhattan'" : undefined;
  }

  protected async learn(
    data: Rows,
    onProgress: FitOptions<CenterParameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<CentersState<FuzzyResults>>> {
    const { centersInit, fuzziness, nInit, maxIter, tol, randomState } = this.settings;
    const { columns, sphere } = data.summary;
    const metric = await learnMetric(this.settings.metric, data);
    const forms = await fuzzyIteration(data, metric.manhattan ? (data as MemoryRows) : undefined);
    const report = centerReport(onProgress, maxIter, sphere, scaling);
    const given =
      this.warmState?.job ??
      (centersInit && readPoints(centersInit, 'centersInit', this.settings, columns, scaling));
    const random = new Random(randomState);
    const best = await bestOf(
      given ? 1 : nInit,
      async () => {
        const start = { ...(given ?? (await this.start(data, metric, random))), metric, fuzziness };
        const outcome = await new Iterations(data, start, forms, { maxIter, tol }).run(report);
        return { ...outcome, sums: await fuzzySums(data, outcome.state) };
      },
      ({ sums }) => sums.objective[0],
    );
    const sizes = sizesOf(best.state, best.sums, sphere);
    return { ...best, ...(await this.concluded(data, best.state, best.sums)), sizes };
  }

  /** The state for these centres, whose sums over the rows are `sums`. */
  private async concluded(
    data: Rows,
    job: FuzzyJob,
    sums: FuzzyStatistics,
  ): Promise<Pick<Learned<CentersState<FuzzyResults>>, 'state' | 'warnings'>> {
    const { sphere } = this;
    const { indices, warnings } = await validity(data, job, sums);
    const labels = data.keepsLabels ? await nearestLabels(data, job) : undefined;
    const results = { ...indices, metric: metricRows(job.metric ?? {}) };
    return { state: centersState(fromSphere(job, sphere), sphere, results, labels), warnings };
  }

  private async start(data: Rows, metric: Metric, random: Random): Promise<Centers> {
    const { nClusters } = this.settings;
    const seeds = await kMeansPlusPlus(data, nClusters, random, metric);
    // A centre on a row is held there by that row's membership of 1, so one k-means step comes first.
    const once = { maxIter: 1, tol: 0, task: data.task };
    return (await lloyd(data, centersOf(seeds, data.summary.columns, metric), once)).state;
  }
}
