import { flatten, widthOf } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import {
  arrayCopy,
  type Entries,
  flag,
  nonNegative,
  oneOf,
  optional,
  parse,
  type Schema,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions } from '../../core/types.js';
import type { Points } from '../../data/forms.js';
import { type CommonSettings, clusterCount, commonEntries } from '../shared/options.js';
import { COVARIANCE_MODELS, type CovarianceType } from './covariance-models.js';
import { readCovariances, readMixingWeights } from './given-parameters.js';
import { type Covariances, invert, type Mixture, type MixtureShape } from './mixture.js';

/** Options of `GaussianMixture`. `maxIter` is 100 by default, and `tol` 1e-3. */
export interface GaussianMixtureOptions extends CommonOptions {
  /** Default 1. */
  nComponents?: number;
  /** Default `'full'`. */
  covarianceType?: CovarianceType;
  /** Added to every variance, in the data's units. Default 1e-6. */
  regCovar?: number;
  /** How the rows are first divided among the components. Default `'kmeans'`. */
  initParams?: 'kmeans' | 'k-means++' | 'randomFromData';
  /** The starting weights. */
  weightsInit?: ArrayLike<number>;
  /** The starting means, one row each. */
  meansInit?: Points;
  /** The inverses of the starting covariances, in the shape of `covarianceType`. */
  precisionsInit?: Covariances;
  /** Whether a later `fit` goes on from the last one's parameters. Default false. */
  warmStart?: boolean;
  /** `'staged'` runs the six published kernels, and implies `'diag'`. Default `'fused'`. */
  pipeline?: 'fused' | 'staged';
}

type Inits = 'weightsInit' | 'meansInit' | 'precisionsInit';

export type MixtureSettings = CommonSettings &
  Required<Omit<GaussianMixtureOptions, Inits>> &
  Partial<Record<Inits, unknown[]>>;

export function covarianceTypeSchema(byDefault: CovarianceType): Schema<CovarianceType> {
  return withDefault(oneOf(Object.keys(COVARIANCE_MODELS) as CovarianceType[]), byDefault);
}

export function shapeOf(settings: MixtureSettings, columns: number): MixtureShape {
  return {
    model: COVARIANCE_MODELS[settings.covarianceType],
    count: settings.nComponents,
    columns,
  };
}

/** The parts of the start that the user gave. */
export function givenStart(
  settings: MixtureSettings,
  columns: number,
): Partial<Pick<Mixture, 'weights' | 'means' | 'covariances'>> {
  const { nComponents, weightsInit, meansInit, precisionsInit } = settings;
  const shape = shapeOf(settings, columns);
  return {
    weights: weightsInit && readMixingWeights(weightsInit, nComponents, 'weightsInit'),
    means: meansInit && flatten(meansInit, [nComponents, columns], 'meansInit'),
    covariances:
      precisionsInit && invert(shape, readCovariances(precisionsInit, shape, 'precisionsInit')),
  };
}

/** The options that suit a mixture of any shape. */
export type ShapelessOptions = Omit<
  GaussianMixtureOptions,
  Inits | 'warmStart' | 'nComponents' | 'covarianceType'
>;

export function shapelessEntries(): Entries<Required<ShapelessOptions>> {
  return {
    regCovar: withDefault(nonNegative(), 1e-6),
    initParams: withDefault(oneOf(['kmeans', 'k-means++', 'randomFromData']), 'kmeans'),
    pipeline: withDefault(oneOf(['fused', 'staged']), 'fused'),
    ...commonEntries(100, 1e-3),
  };
}

export function checkOptions(options: GaussianMixtureOptions | undefined): MixtureSettings {
  const staged = options?.pipeline === 'staged';
  const settings = parse<MixtureSettings>(
    'GaussianMixture',
    {
      nComponents: clusterCount(1),
      covarianceType: covarianceTypeSchema(staged ? 'diag' : 'full'),
      weightsInit: optional(arrayCopy()),
      meansInit: optional(arrayCopy()),
      precisionsInit: optional(arrayCopy()),
      warmStart: withDefault(flag(), false),
      ...shapelessEntries(),
    },
    options,
  );
  if (staged && settings.covarianceType !== 'diag') {
    throw new InputError(
      "GaussianMixture: pipeline 'staged' fits diagonal covariances, but covarianceType is " +
        `'${settings.covarianceType}'. Leave one of the two out.`,
    );
  }
  givenStart(settings, widthOf(settings.meansInit ?? settings.precisionsInit));
  return settings;
}
