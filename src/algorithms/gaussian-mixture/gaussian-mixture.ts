import type { Demand } from '../../backends/choice.js';
import type { Dataset } from '../../backends/dataset.js';
import type { Data } from '../../backends/upload.js';
import { widthOf } from '../../core/arrays.js';
import type { Likelihoods } from '../../core/passes.js';
import { Random } from '../../core/random.js';
import { numberOrNull, parse, wholeNumber } from '../../core/schema.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import type { Table } from '../../data/table.js';
import { bestOf, reportTo } from '../iterate.js';
import { type Learned, Model } from '../model.js';
import { seedSchema } from '../options.js';
import { type LoadOptions, load } from '../saving.js';
import { assessFit } from './assess.js';
import { degeneracyWarnings } from './degeneracy.js';
import { type EmState, expectationMaximization, start } from './em.js';
import { arrayEntries, readMixture } from './given-parameters.js';
import {
  type Covariances,
  type CovarianceType,
  frameOf,
  freeParameters,
  type MixtureParameters,
  toParameters,
} from './mixture.js';
import {
  checkOptions,
  covarianceTypeSchema,
  type GaussianMixtureOptions,
  type MixtureSettings,
  shapeOf,
} from './options.js';
import { labelPass, likelihoodPass, logDensityPass, responsibilityPass } from './row-passes.js';
import { drawSamples, type Samples } from './sample.js';
import { type MixtureState, mixtureState } from './state.js';

const NAME = 'GaussianMixture';

const STAGED_WITHOUT_GPU: Warning = {
  code: 'fallback',
  message:
    "pipeline 'staged' needs a GPU back end, so the CPU computed the same result. See backends().",
};

/** A mixture of Gaussians, fitted by expectation-maximisation. */
export class GaussianMixture extends Model<MixtureSettings, MixtureState, MixtureParameters> {
  constructor(options?: GaussianMixtureOptions) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify`, as text or parsed. */
  static load(json: string | object, options?: LoadOptions): GaussianMixture {
    return load(NAME, json, options, (saved) => {
      const model = new GaussianMixture(saved.options);
      const entries = { ...arrayEntries(), lowerBound: numberOrNull(-Infinity) };
      const given = parse(NAME, entries, saved.parameters, 'parameter');
      const mixture = readMixture(given, shapeOf(model.settings, widthOf(given.means)));
      const state = mixtureState({ mixture, lowerBound: given.lowerBound });
      return model.restore(state, saved);
    });
  }

  /** Takes a model trained elsewhere. With `warmStart` among `options`, `fit` goes on from it. */
  static fromParameters(
    parameters: MixtureParameters & { covarianceType?: CovarianceType },
    options?: Omit<GaussianMixtureOptions, 'nComponents' | 'covarianceType'>,
  ): GaussianMixture {
    const entries = { ...arrayEntries(), covarianceType: covarianceTypeSchema('full') };
    const given = parse(`${NAME}.fromParameters`, entries, parameters, 'parameter');
    const { covarianceType, weights, means } = given;
    const model = new GaussianMixture({ ...options, covarianceType, nComponents: weights.length });
    const mixture = readMixture(given, shapeOf(model.settings, widthOf(means)));
    const fit = { nIter: 0, converged: false, backend: 'none', warnings: [] };
    return model.restore(mixtureState({ mixture, lowerBound: -Infinity }), {
      fit,
      frame: frameOf(mixture),
    });
  }

  /** Each component's share. */
  get weights(): number[] {
    return this.state.parameters.weights;
  }

  /** One row for each component. */
  get means(): number[][] {
    return this.state.parameters.means;
  }

  /** In the shape of `covarianceType`. */
  get covariances(): Covariances {
    return this.state.parameters.covariances;
  }

  /** The inverses of the covariances, in the same shape. */
  get precisions(): Covariances {
    return this.state.precisions();
  }

  /** The mean log-likelihood in the fit's last E-step. */
  get lowerBound(): number {
    return this.state.lowerBound;
  }

  /** Fits the model, and returns each row's likeliest component. */
  fitPredict(data: Data, options?: FitOptions<MixtureParameters>): Promise<Int32Array> {
    return this.fitThen(data, options, (rows, { gaussians }) => rows.labels(labelPass, gaussians));
  }

  /** Each row's likeliest component. */
  predict(data: Data, options?: CallOptions): Promise<Int32Array> {
    return this.perRow(data, options, (rows, { gaussians }) => rows.labels(labelPass, gaussians));
  }

  /** N×M: the probability that each row came from each component. */
  predictProba(data: Data, options?: CallOptions): Promise<ResultMatrix> {
    return this.perRow(data, options, async (rows, { gaussians }) => {
      const { count } = gaussians;
      return resultMatrix(await rows.collect(responsibilityPass, gaussians, count), count);
    });
  }

  /** The logarithm of the mixture's density at each row. */
  scoreSamples(data: Data, options?: CallOptions): Promise<Float64Array> {
    return this.perRow(data, options, (rows, { gaussians }) =>
      rows.collect(logDensityPass, gaussians),
    );
  }

  /** The mean log-likelihood of the rows. */
  score(data: Data, options?: WeightedOptions): Promise<number> {
    return this.figure(data, options, ({ logLikelihood }, n) => logLikelihood[0] / n);
  }

  /** The Bayesian information criterion. Lower is better. */
  bic(data: Data, options?: WeightedOptions): Promise<number> {
    return this.figure(
      data,
      options,
      ({ logLikelihood }, n, p) => p * Math.log(n) - 2 * logLikelihood[0],
    );
  }

  /** Akaike's information criterion. Lower is better. */
  aic(data: Data, options?: WeightedOptions): Promise<number> {
    return this.figure(data, options, ({ logLikelihood }, _, p) => 2 * p - 2 * logLikelihood[0]);
  }

  /** The integrated completed likelihood: BIC, and a penalty for overlap. Lower is better. */
  icl(data: Data, options?: WeightedOptions): Promise<number> {
    return this.figure(
      data,
      options,
      ({ classified }, n, p) => p * Math.log(n) - 2 * classified[0],
    );
  }

  /** Draws `n` rows from the mixture. `randomState` is the model's by default. */
  sample(n = 1, options?: { randomState?: number }): Samples {
    const owner = `${NAME}.sample`;
    const { randomState } = parse(
      owner,
      { randomState: seedSchema(this.settings.randomState) },
      options,
    );
    parse(owner, { n: wholeNumber(1, Math.floor(2 ** 29 / this.nFeatures)) }, { n }, 'argument');
    return drawSamples(this.state.mixture, n, new Random(randomState));
  }

  protected assess(table: Table): Demand {
    return assessFit(this.settings, table, this.warmState?.columns);
  }

  protected async learn(
    data: Dataset,
    onProgress: FitOptions<MixtureParameters>['onProgress'],
  ): Promise<Learned<MixtureState>> {
    const { settings, warmState } = this;
    const { maxIter, tol, nInit, meansInit, regCovar, pipeline } = settings;
    const random = new Random(settings.randomState);
    const report = reportTo(onProgress, maxIter, ({ mixture }: EmState) => toParameters(mixture));
    const control = { maxIter, tol, task: data.task, report };
    const best = await bestOf(
      warmState || meansInit ? 1 : nInit,
      async () => {
        const first = warmState ?? (await start(data, settings, random));
        return expectationMaximization(data, first, settings, control);
      },
      ({ objective }) => -objective,
    );
    const warnings = degeneracyWarnings(best.state.mixture, regCovar, data.table);
    if (pipeline === 'staged' && settings.backend === 'auto' && data.backend.name === 'cpu') {
      warnings.push(STAGED_WITHOUT_GPU);
    }
    return { ...best, state: mixtureState(best.state), warnings };
  }

  private get warmState(): MixtureState | undefined {
    return this.settings.warmStart ? this.earlier : undefined;
  }

  /** A figure of the rows' likelihoods, their total weight n, and the number p of free parameters. */
  private figure(
    data: Data,
    options: WeightedOptions | undefined,
    formula: (sums: Likelihoods, n: number, p: number) => number,
  ): Promise<number> {
    return this.overRows(data, options, async (rows, { gaussians, mixture }) => {
      const sums = await rows.sum(likelihoodPass, gaussians);
      return formula(sums, rows.table.totalWeight, freeParameters(mixture));
    });
  }
}
