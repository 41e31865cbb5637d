import { concatenate } from '../../core/arrays.js';
import { numberOrNull, optional, parse } from '../../core/schema.js';
import type { FitOptions, WeightedOptions } from '../../core/types.js';
import { levelCount } from '../../data/categories.js';
import type { Cells, DataRecord, Keyed } from '../../data/forms.js';
import { frameAround } from '../../data/frame.js';
import type { Layout } from '../../data/layout.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Data, MixedData } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import { givenLayout, NO_FIT } from '../shared/given-model.js';
import type { Learned } from '../shared/model.js';
import { type LoadOptions, loadModel, scalingSchema } from '../shared/saving.js';
import type { CategoryParameters } from './categorical.js';
import { conditionalMixture } from './conditional.js';
import type { CovarianceType } from './covariance-models.js';
import { criteriaOf } from './criteria.js';
import { categoriesOf, givenMixture, parameterEntries } from './given-mixture.js';
import { learnBatch, learnMixture } from './learn.js';
import { columnMoments, type Mixture, type MixtureParameters } from './mixture.js';
import { MixtureModel } from './mixture-model.js';
import {
  checkOptions,
  covarianceTypeSchema,
  type GaussianMixtureOptions,
  type MixtureSettings,
} from './options.js';
import { type MixtureState, mixtureState } from './state.js';
import { inScaledUnits } from './units.js';

const NAME = 'GaussianMixture';

/** A mixture of Gaussians, fitted by expectation-maximisation. */
export class GaussianMixture<Key extends string = string> extends MixtureModel<
  MixtureSettings,
  MixtureState,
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
      noise: given.noiseWeight !== undefined,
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

  /** Each categorical column's levels and their probabilities, by its name or index. */
  get categories(): Record<string, CategoryParameters> | undefined {
    return this.parameters.categories;
  }

  /** The share of the rows that are noise, which `weights` leave over. It is 0 without `noise`. */
  get noiseWeight(): number {
    return this.parameters.noiseWeight ?? 0;
  }

  /** With `noise`, the box over whose volume that share is spread. */
  get noiseBox(): MixtureParameters['noiseBox'] {
    return this.parameters.noiseBox;
  }

  /** The mean log-likelihood in the fit's last E-step. */
  get lowerBound(): number {
    return this.state.lowerBound - logStretch(this.current.layout.scaling);
  }

  /** Goes on from the present state, or starts one. Earlier rows keep their say, unless `halfLife` fades it. */
  partialFit<Row extends DataRecord>(
    batch: Data<Keyed<Row, Key> | Cells>,
    options?: FitOptions<MixtureParameters>,
  ): Promise<this> {
    return this.fitBatch(batch, options, (given) => learnBatch(given, this.settings));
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
    // A given density was that of all the columns.
    const own = { columns, covarianceType: mixture.model.name, noise: Boolean(mixture.noise) };
    const options = { ...this.settings, ...noStart, ...own };
    return new GaussianMixture(options).adopt(mixture, layout);
  }

  protected learn(
    data: Rows,
    onProgress: FitOptions<MixtureParameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<MixtureState>> {
    return learnMixture(data, this.settings, onProgress, { warmState: this.warmState, scaling });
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
