import * as v from 'valibot';
import { flatten, nest } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  arrayCopy,
  type Entries,
  numberThat,
  oneOf,
  optional,
  parse,
  withDefault,
} from '../../core/schema.js';
import { type Scaling, scaled, unscaled } from '../../data/scaling.js';
import { BASIC_TYPES, type BasicCovarianceType } from '../gaussian-mixture/covariance-models.js';
import { readCovariances } from '../gaussian-mixture/given-parameters.js';
import { covarianceShape, type MixtureShape } from '../gaussian-mixture/mixture.js';
import {
  commonMixtureEntries,
  type GaussianMixtureOptions,
  type MixtureSettings,
  shapeOf,
} from '../gaussian-mixture/options.js';
import { stretched } from '../gaussian-mixture/units.js';
import { clusterCount, warmStartSchema } from '../shared/options.js';

type NotBayesian = 'categorical' | 'noise' | 'pipeline' | 'weightsInit' | 'precisionsInit';

/** Options of `BayesianGaussianMixture`. `maxIter` is 100 by default, and `tol` 1e-3. */
export interface BayesianGaussianMixtureOptions<Key extends string = string>
  extends Omit<GaussianMixtureOptions<Key>, NotBayesian> {
  /** Default `'full'`. */
  covarianceType?: BasicCovarianceType;
  /** Default `'dirichletProcess'`. */
  weightConcentrationPriorType?: 'dirichletProcess' | 'dirichletDistribution';
  /** The lower it is, the fewer components keep any weight. Default 1 / `nComponents`. */
  weightConcentrationPrior?: number;
  /** How many rows `meanPrior` is worth. Default 1. */
  meanPrecisionPrior?: number;
  /** Where the means are expected. By default, the data's mean. */
  meanPrior?: ArrayLike<number>;
  /** How many rows `covariancePrior` is worth. By default, the number of columns. */
  degreesOfFreedomPrior?: number;
  /** One matrix, its diagonal, or one variance, to suit `covarianceType`. By default, the data's. */
  covariancePrior?: number[][] | number[] | number;
}

/** The priors as users give them, and as a model saves them. */
export interface GivenPriors {
  readonly weightConcentrationPrior?: number;
  readonly meanPrecisionPrior?: number;
  readonly meanPrior?: unknown[];
  readonly degreesOfFreedomPrior?: number;
  readonly covariancePrior?: unknown;
}

export type BayesianSettings = MixtureSettings &
  GivenPriors &
  Required<Pick<BayesianGaussianMixtureOptions, 'weightConcentrationPriorType'>>;

/** Bishop's γ₀, β₀, m₀, ν₀ and W₀⁻¹, in the scaled units. */
export interface Prior {
  readonly weightConcentration: number;
  readonly meanPrecision: number;
  readonly mean: Float64Array;
  readonly degreesOfFreedom: number;
  /** Laid out as for a mixture of one component. */
  readonly covariance: Float64Array;
}

export const NAME = 'BayesianGaussianMixture';

export function priorEntries(): Entries<GivenPriors> {
  const isInRange = (value: number): boolean => value >= 1e-100 && value <= LIMITS.magnitude;
  const positive = optional(numberThat(isInRange, 'a number above 0'));
  return {
    weightConcentrationPrior: positive,
    meanPrecisionPrior: positive,
    meanPrior: optional(arrayCopy()),
    degreesOfFreedomPrior: positive,
    covariancePrior: optional(
      v.lazy((given) => (typeof given === 'number' ? v.number() : arrayCopy())),
    ),
  };
}

/** The shape of `covariancePrior`, which is that of one component's covariance. */
function oneCovariance({ model, columns }: MixtureShape): MixtureShape {
  const sides = model.shape(1, columns).slice(model.shared ? 0 : 1);
  return { model: { ...model, shared: true, shape: () => sides }, count: 1, columns };
}

export type Priors = Required<Pick<BayesianGaussianMixtureOptions, keyof GivenPriors>>;

/** The reverse of `givenPrior`. */
export function toPriors(prior: Prior, shape: MixtureShape, scaling?: Scaling): Priors {
  const one = oneCovariance(shape);
  const [covariancePrior] = nest(stretched(one, prior.covariance, scaling, 1), [
    1,
    ...covarianceShape(one),
  ]);
  return {
    weightConcentrationPrior: prior.weightConcentration,
    meanPrecisionPrior: prior.meanPrecision,
    meanPrior: Array.from(unscaled(prior.mean, scaling)),
    degreesOfFreedomPrior: prior.degreesOfFreedom,
    covariancePrior: covariancePrior as Priors['covariancePrior'],
  };
}

/** Checks the priors, and fills in those defaults that need no data. */
export function givenPrior(
  given: GivenPriors,
  settings: MixtureSettings,
  columns: number,
  scaling?: Scaling,
): Omit<Prior, 'mean' | 'covariance'> & Partial<Prior> {
  const { meanPrior, covariancePrior, degreesOfFreedomPrior: degreesOfFreedom = columns } = given;
  if (degreesOfFreedom <= columns - 1) {
    throw new InputError(
      `degreesOfFreedomPrior must be above ${columns - 1}, the number of columns less one.`,
    );
  }
  const one = oneCovariance(shapeOf(settings, columns));
  return {
    weightConcentration: given.weightConcentrationPrior ?? 1 / settings.nComponents,
    meanPrecision: given.meanPrecisionPrior ?? 1,
    mean: meanPrior && scaled(flatten(meanPrior, [columns], 'meanPrior'), scaling),
    degreesOfFreedom,
    covariance:
      covariancePrior === undefined
        ? undefined
        : stretched(one, readCovariances(covariancePrior, one, 'covariancePrior'), scaling, -1),
  };
}

export function checkOptions(
  options: BayesianGaussianMixtureOptions | undefined,
): BayesianSettings {
  return parse<Omit<BayesianSettings, NotBayesian>>(
    NAME,
    {
      nComponents: clusterCount(1),
      covarianceType: withDefault(oneOf(BASIC_TYPES), 'full'),
      weightConcentrationPriorType: withDefault(
        oneOf(['dirichletProcess', 'dirichletDistribution']),
        'dirichletProcess',
      ),
      ...priorEntries(),
      meansInit: optional(arrayCopy()),
      warmStart: warmStartSchema(),
      ...commonMixtureEntries(),
    },
    options,
  );
}
