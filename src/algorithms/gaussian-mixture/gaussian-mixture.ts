import type { Demand } from '../../backends/choice.js';
import { concatenate } from '../../core/arrays.js';
import { callEntries } from '../../core/call-options.js';
import { InputError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { numberOrNull, optional, parse, wholeNumber } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import { levelCount } from '../../data/categories.js';
import type { Cells, DataRecord, Keyed, Numbers } from '../../data/forms.js';
import { frameAround } from '../../data/frame.js';
import { type Layout, numericPart } from '../../data/layout.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Data, MixedData } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import { givenLayout, NO_FIT } from '../shared/given-model.js';
import { type Learned, Model } from '../shared/model.js';
import { seedSchema } from '../shared/options.js';
import { type LoadOptions, loadModel, scalingSchema } from '../shared/saving.js';
import { regCovarWarnings } from '../shared/unscaled.js';
import { assessFit } from './assess.js';
import type { CategoryParameters } from './categorical.js';
import { conditionalMixture } from './conditional.js';
import type { CovarianceType } from './covariance-models.js';
import { criteriaOf } from './criteria.js';
import { categoriesOf, givenMixture, parameterEntries } from './given-mixture.js';
import { impute } from './impute.js';
import { learnBatch, learnMixture } from './learn.js';
import {
  type Covariances,
  columnMoments,
  type Mixture,
  type MixtureParameters,
} from './mixture.js';
import { likeliestOfRow, logDensityOfRow } from './one-row.js';
import {
  checkOptions,
  covarianceTypeSchema,
  type GaussianMixtureOptions,
  type MixtureSettings,
} from './options.js';
import { labelPass, logDensityPass, responsibilityPass } from './passes/row-passes.js';
import { drawSamples, type Samples } from './sample.js';
import { type MixtureState, mixtureState } from './state.js';
import { inScaledUnits, withGapStretch } from './units.js';

const NAME = 'GaussianMixture';

/** A mixture of Gaussians, fitted by expectation-maximisation. */
export class GaussianMixture<Key extends string = string> extends Model<
  MixtureSettings,
  MixtureState,
  MixtureParameters,
  Key
> {
  constructor(options?: GaussianMixtureOptions<Key>) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify` or `--save`: as text, bytes or parsed. */
  static load(json: string | object, options?: LoadOptions): GaussianMixture {
    return loadModel(NAME, json, options, (saved) => {
      const model = new GaussianMixture(saved.options);
      const entries = { ...parameterEntries(), lowerBound: numberOrNull(-Infinity) };
      const given = parse(NAME, entries, saved.parameters, 'parameter');
      const mixture = givenMixture(given, model.settings, saved.layout.names);
      const state = mixtureState({ mixture, lowerBound: given.lowerBound });
      return model.restore(state, {
        ...saved,
        layout: { ...saved.layout, categories: categoriesOf(mixture) },
      });
    });
  }

  /** Takes a model trained elsewhere. With `warmStart` among `options`, `fit` goes on from it. */
  static fromParameters<Key extends string = string>(
    parameters: MixtureParameters & { covarianceType?: CovarianceType; scaling?: Scaling },
    options?: Omit<GaussianMixtureOptions<Key>, 'nComponents' | 'covarianceType'>,
  ): GaussianMixture<Key> {
    const owner = `${NAME}.fromParameters`;
    const entries = {
      ...parameterEntries(),
      covarianceType: covarianceTypeSchema('full'),
      scaling: optional(scalingSchema()),
    };
    const given = parse(owner, entries, parameters, 'parameter');
    const { covarianceType, weights, categories, scaling } = given;
    const implied = scaling && { standardize: true };
    const keys = categories && Object.keys(categories);
    const model = new GaussianMixture<Key>({
      categorical: options?.columns
        ? (keys as Key[])
        : keys?.map((key) => (/^\d+$/.test(key) ? Number(key) : (key as Key))),
      ...options,
      ...implied,
      covarianceType,
      nComponents: weights.length,
    });
    const mixture = givenMixture(given, model.settings, model.settings.columns);
    const layout = givenLayout(
      owner,
      model.settings,
      scaling,
      mixture.columns,
      categoriesOf(mixture),
    );
    return model.adopt(inScaledUnits(mixture, scaling), layout);
  }

  /** Each component's share. */
  get weights(): number[] {
    return this.parameters.weights;
  }

  /** One row for each component. */
  get means(): number[][] {
    return this.parameters.means;
  }

  /** In the shape of `covarianceType`. */
  get covariances(): Covariances {
    return this.parameters.covariances;
  }

  /** Each categorical column's levels and their probabilities, by its name or index. */
  get categories(): Record<string, CategoryParameters> | undefined {
    return this.parameters.categories;
  }

  /** The inverses of the covariances, in the same shape. */
  get precisions(): Covariances {
    return this.state.precisions(this.current.layout.scaling);
  }

  /** The mean log-likelihood in the fit's last E-step. */
  get lowerBound(): number {
    return this.state.lowerBound - logStretch(this.current.layout.scaling);
  }

  /** Fits the model to `data`. If that fails or is aborted, the model stays as it was. */
  override async fit<Row extends DataRecord>(
    data: Data<Keyed<Row, Key> | Cells>,
    options?: FitOptions<MixtureParameters>,
  ): Promise<this> {
    await this.fitThen(data, options);
    return this;
  }

  /** Fits the model, and returns each row's likeliest component. */
  fitPredict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key> | Cells>,
    options?: FitOptions<MixtureParameters>,
  ): Promise<Int32Array> {
    return this.fitThen(data, options, (rows, { gaussians }) => rows.labels(labelPass, gaussians));
  }

  /** Goes on from the present state, or starts one. Earlier rows keep their say, unless `halfLife` fades it. */
  partialFit<Row extends DataRecord>(
    batch: Data<Keyed<Row, Key> | Cells>,
    options?: FitOptions<MixtureParameters>,
  ): Promise<this> {
    return this.fitBatch(batch, options, (given) => learnBatch(given, this.settings));
  }

  /** Each row's likeliest component. */
  predict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key> | Cells>,
    options?: CallOptions,
  ): Promise<Int32Array> {
    return this.perRow(data, options, (rows, { gaussians }) => rows.labels(labelPass, gaussians));
  }

  /** One row's likeliest component, at once: in float64, on this thread. */
  predictOne<Row extends DataRecord>(row: Numbers | Cells | Keyed<Row, Key>): number {
    return likeliestOfRow(this.valuesOf(row), this.state.gaussians);
  }

  /** N×M: the probability that each row came from each component. */
  predictProba(data: MixedData, options?: CallOptions): Promise<ResultMatrix> {
    return this.perRow(data, options, async (rows, { gaussians }) => {
      const { count } = gaussians;
      return resultMatrix(await rows.collect(responsibilityPass, gaussians), count);
    });
  }

  /** The logarithm of the mixture's density at each row. */
  scoreSamples(data: MixedData, options?: CallOptions): Promise<Float64Array> {
    return this.perRow(data, options, async (rows, { gaussians }, scaling) => {
      const densities = await rows.collect(logDensityPass, withGapStretch(gaussians, scaling));
      const stretch = logStretch(scaling);
      return scaling ? densities.map((density) => density - stretch) : densities;
    });
  }

  /** The logarithm of the mixture's density at one row, at once: in float64, on this thread. */
  scoreOne<Row extends DataRecord>(row: Numbers | Cells | Keyed<Row, Key>): number {
    const { state, layout } = this.current;
    const values = this.valuesOf(row);
    const hasGaps = layout.scaling && values.some(Number.isNaN);
    const gaussians = hasGaps ? withGapStretch(state.gaussians, layout.scaling) : state.gaussians;
    return logDensityOfRow(values, gaussians) - logStretch(layout.scaling);
  }

  /** The mean log-likelihood of the rows. */
  async score(data: MixedData, options?: WeightedOptions): Promise<number> {
    return (await this.overRows(data, options, criteriaOf)).score;
  }

  /** The Bayesian information criterion. Lower is better. */
  async bic(data: MixedData, options?: WeightedOptions): Promise<number> {
    return (await this.overRows(data, options, criteriaOf)).bic;
  }

  /** Akaike's information criterion. Lower is better. */
  async aic(data: MixedData, options?: WeightedOptions): Promise<number> {
    return (await this.overRows(data, options, criteriaOf)).aic;
  }

  /** The integrated completed likelihood: BIC, and a penalty for overlap. Lower is better. */
  async icl(data: MixedData, options?: WeightedOptions): Promise<number> {
    return (await this.overRows(data, options, criteriaOf)).icl;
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
    return drawSamples(this.state.mixture, n, new Random(randomState), this.current.layout.scaling);
  }

  /** The mixture over the other columns, in their order, given the `values` of columns `indices`. */
  conditional(indices: ArrayLike<number>, values: ArrayLike<number>): GaussianMixture {
    this.checkNumeric('conditional');
    const { mixture, layout } = conditionalMixture(
      this.state.mixture,
      this.current.layout,
      indices,
      values,
    );
    const noStart = { weightsInit: undefined, meansInit: undefined, precisionsInit: undefined };
    const columns = this.settings.columns && layout.names;
    return new GaussianMixture({ ...this.settings, ...noStart, columns }).adopt(mixture, layout);
  }

  /** A copy of `data` with each NaN replaced by its mean, given the rest of its row. */
  async impute(data: Data, options?: CallOptions): Promise<ResultMatrix> {
    const { signal } = parse<CallOptions>(`${NAME}.impute`, callEntries(), options);
    this.checkNumeric('impute');
    const reading = { layout: this.current.layout, allowsGaps: this.settings.missing !== 'error' };
    return impute(this.state, reading, data, new Task(signal));
  }

  protected assess(summary: Summary): Demand {
    return assessFit(this.settings, summary);
  }

  protected learn(
    data: Rows,
    onProgress: FitOptions<MixtureParameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<MixtureState>> {
    return learnMixture(data, this.settings, onProgress, { warmState: this.warmState, scaling });
  }

  protected override unitWarnings(summary: Summary, whole: Layout): Warning[] {
    const { variance, layout } = numericPart(whole, summary.variance);
    const blurred = regCovarWarnings(this.settings.regCovar, variance, layout);
    return blurred.length > 0 ? blurred : super.unitWarnings({ ...summary, variance }, layout);
  }

  private checkNumeric(method: string): void {
    if (!this.settings.categorical) return;
    throw new InputError(
      `${NAME}.${method} needs a mixture of numbers alone. With categorical columns, use predictProba, means and categories.`,
    );
  }

  private get parameters(): MixtureParameters {
    return this.state.parameters(this.current.layout.scaling);
  }

  /** Takes on parameters that no fit of this model found. */
  private adopt(mixture: Mixture, layout: Layout): this {
    const { mean, variance } = columnMoments(mixture);
    const levels = new Float64Array(levelCount(mixture.categories)).fill(1 / 4);
    const frame = frameAround({
      mean: concatenate([mean, levels]),
      variance: concatenate([variance, levels]),
    });
    return this.restore(mixtureState({ mixture, lowerBound: -Infinity }), {
      fit: NO_FIT,
      frame,
      layout,
    });
  }
}
