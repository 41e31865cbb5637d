import type { Foresight } from '../../backends/backend.js';
import type { Demand } from '../../backends/choice.js';
import { flatten } from '../../core/arrays.js';
import { numberOrNull, parse } from '../../core/schema.js';
import type { FitOptions } from '../../core/types.js';
import type { DataRecord, Keyed } from '../../data/forms.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Data } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import { foreseeMixture } from '../gaussian-mixture/foresight.js';
import { GaussianMixture } from '../gaussian-mixture/gaussian-mixture.js';
import { givenMixture } from '../gaussian-mixture/given-mixture.js';
import { arrayEntries } from '../gaussian-mixture/given-parameters.js';
import type { MixtureParameters } from '../gaussian-mixture/mixture.js';
import { MixtureModel } from '../gaussian-mixture/mixture-model.js';
import type { Learned } from '../shared/model.js';
import { type LoadOptions, loadModel } from '../shared/saving.js';
import { type BayesianState, bayesianState, learnBatch, learnPosterior } from './learn.js';
import {
  type BayesianGaussianMixtureOptions,
  type BayesianSettings,
  checkOptions,
  givenPrior,
  NAME,
  type Prior,
  type Priors,
  priorEntries,
  toPriors,
} from './options.js';
import { degreesOfFreedomOf, posteriorOf } from './posterior.js';

/** A mixture of Gaussians, fitted by variational Bayes. Components that the data does not need lose their weight. */
export class BayesianGaussianMixture<Key extends string = string> extends MixtureModel<
  BayesianSettings,
  BayesianState,
  Key
> {
  constructor(options?: BayesianGaussianMixtureOptions<Key>) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify` or `--save`: as text, bytes or parsed. */
  static load(json: string | object, options?: LoadOptions): BayesianGaussianMixture {
    return loadModel(NAME, json, options, (saved) => {
      const model = new BayesianGaussianMixture(saved.options);
      const { settings } = model;
      const entries = { ...arrayEntries(), ...priorEntries(), lowerBound: numberOrNull(-Infinity) };
      const given = parse(NAME, entries, saved.parameters, 'parameter');
      const { means, covariances, count, columns } = givenMixture(given, settings, undefined);
      const prior = givenPrior(given, settings, columns);
      if (!prior.mean || !prior.covariance) throw new Error('It lacks a prior.');
      const sizes = flatten(saved.sizes, [count], 'sizes');
      const mixture = posteriorOf(settings, prior as Prior, { sizes, means, covariances });
      return model.restore(bayesianState({ mixture, lowerBound: given.lowerBound }), saved);
    });
  }

  /** The last iteration's lower bound on the evidence of all rows. As in scikit-learn, it leaves out constants. */
  get lowerBound(): number {
    return this.state.lowerBound;
  }

  /** The priors of the fit, with their defaults filled in, under the names of their options. */
  get priors(): Priors {
    const { mixture } = this.state;
    return toPriors(mixture.prior, mixture, this.current.layout.scaling);
  }

  /** The parameters of the weights' Dirichlet distribution. For a process, the two lists of its Betas. */
  get weightConcentration(): number[] | number[][] {
    const lists = this.state.mixture.weightConcentration.map((list) => Array.from(list));
    return lists.length > 1 ? lists : lists[0];
  }

  /** How many rows each mean is worth. */
  get meanPrecision(): number[] {
    const { sizes, prior } = this.state.mixture;
    return Array.from(sizes, (size) => prior.meanPrecision + size);
  }

  /** How many rows each covariance is worth. It is one number if they are tied. */
  get degreesOfFreedom(): number[] | number {
    const { sizes, prior, model } = this.state.mixture;
    const all = degreesOfFreedomOf(sizes, prior, model.shared);
    return model.shared ? all[0] : Array.from(all);
  }

  /** Goes on from the present state, or starts one. Earlier rows keep their say, unless `halfLife` fades it. */
  partialFit<Row extends DataRecord>(
    batch: Data<Keyed<Row, Key>>,
    options?: FitOptions<MixtureParameters>,
  ): Promise<this> {
    return this.fitBatch(batch, options, (given) => learnBatch(given, this.settings));
  }

  /** The mixture of `weights`, `means` and `covariances` over the other columns, given the `values` of columns `indices`. */
  conditional(indices: ArrayLike<number>, values: ArrayLike<number>): GaussianMixture {
    const { covarianceType, backend, missing, randomState, regCovar } = this.settings;
    const { names: columns, scaling } = this.current.layout;
    return GaussianMixture.fromParameters(
      { ...this.parameters, covarianceType, scaling },
      { columns, backend, missing, randomState, regCovar },
    ).conditional(indices, values);
  }

  protected override assess(summary: Summary): Demand {
    givenPrior(this.settings, this.settings, summary.columns);
    return super.assess(summary);
  }

  protected override foresee(summary: Summary, target: Target): ReturnType<Foresight> {
    return foreseeMixture(this.settings, summary, target, { isBayesian: true });
  }

  protected learn(
    data: Rows,
    onProgress: FitOptions<MixtureParameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<BayesianState>> {
    return learnPosterior(data, this.settings, onProgress, this.warmState, scaling);
  }
}
