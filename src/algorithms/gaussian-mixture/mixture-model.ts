import type { Foresight } from '../../backends/backend.js';
import type { Demand } from '../../backends/choice.js';
import { callEntries } from '../../core/call-options.js';
import { InputError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { parse, wholeNumber } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import type { Cells, DataRecord, Keyed, Numbers } from '../../data/forms.js';
import { type Layout, numericPart } from '../../data/layout.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import { logStretch, realVariances } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Data, MixedData } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import { Model } from '../shared/model.js';
import { seedSchema } from '../shared/options.js';
import { regCovarWarnings } from '../shared/unscaled.js';
import { assessFit } from './assess.js';
import { criteriaOf } from './criteria.js';
import { foreseeMixture } from './foresight.js';
import { impute } from './impute.js';
import { type Covariances, labelOf, type MixtureParameters } from './mixture.js';
import { likeliestOfRow, logDensityOfRow } from './one-row.js';
import type { MixtureSettings } from './options.js';
import { labelPass, logDensityPass, responsibilityPass } from './passes/row-passes.js';
import { drawSamples, type Samples } from './sample.js';
import type { MixtureState } from './state.js';
import { withGapStretch } from './units.js';

async function labelsOf(rows: Rows, { gaussians, mixture }: MixtureState): Promise<Int32Array> {
  const components = await rows.labels(labelPass, gaussians);
  return mixture.noise ? components.map((m) => labelOf(m, mixture)) : components;
}

/** What every kind of mixture offers, however it is fitted. */
export abstract class MixtureModel<
  Settings extends MixtureSettings,
  State extends MixtureState,
  Key extends string,
> extends Model<Settings, State, MixtureParameters, Key> {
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

  /** The inverses of the covariances, in the same shape. */
  get precisions(): Covariances {
    return this.state.precisions(this.current.layout.scaling);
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
    return this.fitThen(data, options, labelsOf);
  }

  /** Each row's likeliest component, or −1 for noise. */
  predict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key> | Cells>,
    options?: CallOptions,
  ): Promise<Int32Array> {
    return this.perRow(data, options, labelsOf);
  }

  /** One row's likeliest component, at once: in float64, on this thread. */
  predictOne<Row extends DataRecord>(row: Numbers | Cells | Keyed<Row, Key>): number {
    const { gaussians, mixture } = this.state;
    return labelOf(likeliestOfRow(this.valuesOf(row), gaussians), mixture);
  }

  /** N×M: the probability that each row came from each component. Any noise is one more, the last. */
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

  /** Draws `n` rows from the mixture. `randomState` is the model's by default. */
  sample(n = 1, options?: { randomState?: number }): Samples {
    const owner = `${this.algorithm}.sample`;
    const { randomState } = parse(
      owner,
      { randomState: seedSchema(this.settings.randomState) },
      options,
    );
    parse(owner, { n: wholeNumber(1, Math.floor(2 ** 29 / this.nFeatures)) }, { n }, 'argument');
    return drawSamples(this.state.mixture, n, new Random(randomState), this.current.layout.scaling);
  }

  /** A copy of `data` with each NaN replaced by its mean, given the rest of its row. */
  async impute(data: Data, options?: CallOptions): Promise<ResultMatrix> {
    const { signal } = parse<CallOptions>(`${this.algorithm}.impute`, callEntries(), options);
    this.checkNumeric('impute');
    const reading = { layout: this.current.layout, allowsGaps: this.settings.missing !== 'error' };
    return impute(this.state, reading, data, new Task(signal));
  }

  protected assess(summary: Summary): Demand {
    return assessFit(this.settings, summary);
  }

  protected override foresee(summary: Summary, target: Target): ReturnType<Foresight> {
    return foreseeMixture(this.settings, summary, target);
  }

  protected override unitWarnings(summary: Summary, whole: Layout): Warning[] {
    const { variance, layout } = numericPart(whole, realVariances(summary, whole.scaling));
    const blurred = regCovarWarnings(this.settings.regCovar, variance, layout);
    return blurred.length > 0 ? blurred : super.unitWarnings({ ...summary, variance }, layout);
  }

  protected checkNumeric(method: string): void {
    if (!this.settings.categorical) return;
    throw new InputError(
      `${this.algorithm}.${method} needs a mixture of numbers alone. With categorical columns, use predictProba, means and categories.`,
    );
  }

  protected get parameters(): MixtureParameters {
    return this.state.parameters(this.current.layout.scaling);
  }
}
