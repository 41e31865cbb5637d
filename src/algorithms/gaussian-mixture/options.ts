import * as v from 'valibot';
import { flatten, widthOf } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  arrayCopy,
  categoricalSchema,
  type Entries,
  nonNegative,
  oneOf,
  optional,
  parse,
  type Schema,
  satisfying,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions, PartialFitOptions, TableOptions } from '../../core/types.js';
import { categoricalColumns, levelCount } from '../../data/categories.js';
import type { Points } from '../../data/forms.js';
import { type Scaling, scaled } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { ModelSettings } from '../shared/model.js';
import {
  clusterCount,
  commonEntries,
  halfLifeSchema,
  tableEntries,
  warmStartSchema,
} from '../shared/options.js';
import { COVARIANCE_MODELS, type CovarianceType } from './covariance-models.js';
import { readCovariances, readMixingWeights } from './given-parameters.js';
import { type Covariances, invert, type Mixture, type MixtureShape } from './mixture.js';
import { stretched } from './units.js';

/** Options of `GaussianMixture`. `maxIter` is 100 by default, and `tol` 1e-3. */
export interface GaussianMixtureOptions<Key extends string = string>
  extends CommonOptions,
    PartialFitOptions,
    TableOptions<Key> {
  /** Default 1. */
  nComponents?: number;
  /** Default `'full'`. */
  covarianceType?: CovarianceType;
  /** The names, or indices, of columns of strings, booleans or codes. */
  categorical?: readonly (Key | number)[];
  /** Adds a uniform component for outliers. Its density is one over the volume of the rows' bounding box, unless given. */
  noise?: boolean | { density: number };
  /** Added to every variance, in the data's units or the scaled ones. Default 1e-6. */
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

export type MixtureSettings = ModelSettings &
  Required<Omit<GaussianMixtureOptions, Inits | 'columns' | 'categorical' | 'noise' | 'pipeline'>> &
  Pick<GaussianMixtureOptions, 'noise' | 'pipeline'> &
  Partial<Record<Inits, unknown[]>>;

export function covarianceTypeSchema(byDefault: CovarianceType): Schema<CovarianceType> {
  return withDefault(oneOf(Object.keys(COVARIANCE_MODELS) as CovarianceType[]), byDefault);
}

/** `false` is not kept, so that a release without the option can read a model without noise. */
function noiseSchema(): Schema<GaussianMixtureOptions['noise']> {
  const given = v.strictObject({
    density: v.pipe(v.number(), v.finite(), v.minValue(Number.MIN_VALUE)),
  });
  return optional(
    v.pipe(
      satisfying<boolean | { density: number }>(
        (noise) => typeof noise === 'boolean' || v.is(given, noise),
        'true, false, or { density } with a number above 0',
      ),
      v.transform((noise) => (typeof noise === 'object' ? { ...noise } : noise || undefined)),
    ),
  );
}

export function shapeOf(
  settings: MixtureSettings,
  columns: number,
): Omit<MixtureShape, 'categories'> {
  return {
    model: COVARIANCE_MODELS[settings.covarianceType],
    count: settings.nComponents,
    columns,
  };
}

/** The shape for these rows. */
export function shapeFor(
  settings: MixtureSettings,
  { columns, categories }: Summary,
): MixtureShape {
  return { ...shapeOf(settings, columns - levelCount(categories)), categories };
}

type GivenStart = Partial<Pick<Mixture, 'weights' | 'means' | 'covariances'>>;

function readStart(settings: MixtureSettings, shape: MixtureShape): GivenStart {
  const { weightsInit, meansInit, precisionsInit } = settings;
  const { count, columns } = shape;
  return {
    weights: weightsInit && readMixingWeights(weightsInit, count, 'weightsInit'),
    means: meansInit && flatten(meansInit, [count, columns], 'meansInit'),
    covariances:
      precisionsInit && invert(shape, readCovariances(precisionsInit, shape, 'precisionsInit')),
  };
}

/** A fit asks for its start several times, and inverting precisions can take longer than its iterations. */
const readStarts = new WeakMap<MixtureSettings, GivenStart & { readonly columns: number }>();

/** The parts of the start that the user gave, in the scaled units. */
export function givenStart(
  settings: MixtureSettings,
  columns: number,
  scaling?: Scaling,
): GivenStart {
  const shape = shapeOf(settings, columns);
  const known = readStarts.get(settings);
  const given = known?.columns === columns ? known : { ...readStart(settings, shape), columns };
  readStarts.set(settings, given);
  const { weights, means, covariances } = given;
  return {
    weights,
    means: means && scaled(means, scaling),
    covariances: covariances && stretched(shape, covariances, scaling, -1),
  };
}

/** The options that suit a mixture of any shape. */
export type ShapelessOptions<Key extends string = string> = Omit<
  GaussianMixtureOptions<Key>,
  Inits | 'warmStart' | 'nComponents' | 'covarianceType'
>;

/** Those that every kind of mixture has. */
export function commonMixtureEntries(): Entries<
  Pick<MixtureSettings, Exclude<keyof ShapelessOptions, 'pipeline' | 'noise' | 'categorical'>>
> {
  return {
    regCovar: withDefault(nonNegative(), 1e-6),
    initParams: withDefault(oneOf(['kmeans', 'k-means++', 'randomFromData']), 'kmeans'),
    halfLife: halfLifeSchema(),
    ...tableEntries(),
    ...commonEntries(100, 1e-3),
  };
}

export function shapelessEntries(): Entries<Pick<MixtureSettings, keyof ShapelessOptions>> {
  return {
    pipeline: withDefault(oneOf(['fused', 'staged']), 'fused'),
    noise: noiseSchema(),
    categorical: categoricalSchema(),
    ...commonMixtureEntries(),
  };
}

export function checkOptions(options: GaussianMixtureOptions | undefined): MixtureSettings {
  const staged = options?.pipeline === 'staged';
  const settings = parse<MixtureSettings>(
    'GaussianMixture',
    {
      nComponents: clusterCount(1, LIMITS.clusters - Number(Boolean(options?.noise))),
      covarianceType: covarianceTypeSchema(staged ? 'diag' : 'full'),
      weightsInit: optional(arrayCopy()),
      meansInit: optional(arrayCopy()),
      precisionsInit: optional(arrayCopy()),
      warmStart: warmStartSchema(),
      ...shapelessEntries(),
    },
    options,
  );
  if (staged && COVARIANCE_MODELS[settings.covarianceType].basic !== 'diag') {
    throw new InputError(
      "GaussianMixture: pipeline 'staged' fits diagonal covariances, but covarianceType is " +
        `'${settings.covarianceType}'. Leave one of the two out.`,
    );
  }
  if (staged && (settings.missing !== 'error' || settings.categorical)) {
    throw new InputError(
      "GaussianMixture: the six kernels of pipeline 'staged' need every cell, as a number. Use 'fused'.",
    );
  }
  if (settings.categorical && settings.columns)
    categoricalColumns(settings.categorical, settings.columns);
  givenStart(settings, widthOf(settings.meansInit ?? settings.precisionsInit));
  return settings;
}
