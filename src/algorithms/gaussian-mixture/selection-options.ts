import * as v from 'valibot';
import { range } from '../../core/arrays.js';
import { fitEntries } from '../../core/call-options.js';
import { LIMITS } from '../../core/limits.js';
import { oneOf, oneOrMore, optional, parse, wholeNumber, withDefault } from '../../core/schema.js';
import type { BackendChoice, FitOptions, Progress } from '../../core/types.js';
import { type CovarianceType, FAMILY } from './covariance-models.js';
import type { Criterion } from './criteria.js';
import type { MixtureParameters } from './mixture.js';
import {
  checkOptions,
  covarianceTypeSchema,
  type GaussianMixtureOptions,
  type MixtureSettings,
  type ShapelessOptions,
  shapelessEntries,
} from './options.js';

/** What `selectMixture`'s `onProgress` receives after each iteration of each candidate. */
export interface SelectionProgress extends Progress<MixtureParameters> {
  /** Counted from 1, in the order in which they are fitted. */
  readonly candidate: number;
  readonly nCandidates: number;
  readonly nComponents: number;
  readonly covarianceType: CovarianceType;
}

/** Taken by `selectMixture`: what to try, and the options of `GaussianMixture` and its `fit`. */
export interface SelectionOptions<Key extends string = string>
  extends ShapelessOptions<Key>,
    Omit<FitOptions<MixtureParameters>, 'onProgress'> {
  /** The numbers of components to try. Default 1 to 10. */
  nComponents?: number | ArrayLike<number>;
  /** The types to try with each of them. Default `'full'` alone. `'all'` is mclust's fourteen. */
  covarianceType?: CovarianceType | 'all' | readonly CovarianceType[];
  /** What ranks the candidates. Default `'bic'`. */
  criterion?: Criterion;
  /** Follows every iteration of every candidate, and is awaited. */
  onProgress?: (progress: SelectionProgress) => unknown;
}

/** The options, checked. */
export interface Search
  extends Pick<SelectionOptions, 'sampleWeight' | 'signal' | 'onProgress' | 'onWarning'> {
  readonly candidates: readonly MixtureSettings[];
  readonly criterion: Criterion;
  readonly backend: BackendChoice;
}

export function checkSearch(options: SelectionOptions | undefined): Search {
  const oneToTen = range(10).map((index) => index + 1);
  const entries = {
    nComponents: withDefault(
      oneOrMore(wholeNumber(1, LIMITS.clusters), `a whole number from 1 to ${LIMITS.clusters}`),
      oneToTen,
    ),
    covarianceType: optional(
      v.pipe(
        v.unknown(),
        v.transform((types) => (types === 'all' ? FAMILY : types)),
        oneOrMore(covarianceTypeSchema('full'), "'all', a type such as 'full' or 'VEV'"),
      ),
    ),
    criterion: withDefault(oneOf(['bic', 'aic', 'icl']), 'bic'),
    ...shapelessEntries(),
    ...fitEntries<MixtureParameters>(),
  };
  const {
    nComponents: counts,
    covarianceType: types = [undefined],
    criterion,
    sampleWeight,
    signal,
    onProgress,
    onWarning,
    ...shared
  } = parse('selectMixture', entries, options);
  const candidates: MixtureSettings[] = [];
  for (const covarianceType of types) {
    for (const nComponents of counts) {
      const own: GaussianMixtureOptions = { ...shared, nComponents, covarianceType };
      candidates.push(checkOptions(own));
    }
  }
  const { backend } = shared;
  return { candidates, criterion, backend, sampleWeight, signal, onProgress, onWarning };
}
