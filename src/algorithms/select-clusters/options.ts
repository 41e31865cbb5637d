import { range } from '../../core/arrays.js';
import { fitEntries } from '../../core/call-options.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  oneOf,
  oneOrMore,
  parse,
  satisfying,
  wholeNumber,
  withDefault,
} from '../../core/schema.js';
import type { FitOptions, Progress } from '../../core/types.js';
import { FuzzyCMeans } from '../fuzzy-c-means/fuzzy-c-means.js';
import { fuzzyEntries } from '../fuzzy-c-means/options.js';
import { KMeans } from '../k-means/k-means.js';
import { type KMeansOptions, kMeansEntries } from '../k-means/options.js';
import type { CenterParameters } from '../shared/centers-state.js';

/** What ranks the candidates of `selectClusters`. Only c-means has `'xieBeni'`. */
export type ClusterCriterion = 'silhouette' | 'calinskiHarabasz' | 'daviesBouldin' | 'xieBeni';

/** What `selectClusters`' `onProgress` receives after each iteration of each candidate. */
export interface ClusterSelectionProgress extends Progress<CenterParameters> {
  /** Counted from 1, in the order in which they are fitted. */
  readonly candidate: number;
  readonly nCandidates: number;
  readonly nClusters: number;
}

interface SearchOptions extends Omit<FitOptions<CenterParameters>, 'onProgress'> {
  /** The numbers of clusters to try. Default 2 to 10. */
  nClusters?: number | ArrayLike<number>;
  /** Default `'silhouette'`. */
  criterion?: ClusterCriterion;
  /** The silhouette of more rows than this is that of a random sample. Default 10,000. */
  sampleSize?: number;
  /** The starts of each candidate. Default 10, since one poor start would spoil the comparison. */
  nInit?: number;
  /** Follows every iteration of every candidate, and is awaited. */
  onProgress?: (progress: ClusterSelectionProgress) => unknown;
}

/** Taken by `selectClusters`: what to try, and the options of the model and its `fit`. */
export type ClusterSelectionOptions<ModelOptions = KMeansOptions> = SearchOptions &
  Omit<ModelOptions, 'nClusters' | 'centersInit' | 'warmStart'>;

/** The options, checked. */
export interface Search {
  /** c-means has all that a search uses of `KMeans`. */
  readonly Estimator: typeof KMeans;
  readonly counts: number[];
  readonly criterion: ClusterCriterion;
  readonly sampleSize: number;
  readonly modelOptions: KMeansOptions;
  readonly call: Pick<SearchOptions, keyof FitOptions<CenterParameters>>;
}

export function checkSearch(options: unknown): Search {
  const isFuzzy = (options as { estimator?: unknown } | undefined)?.estimator === FuzzyCMeans;
  const {
    centersInit: _,
    warmStart: __,
    ...modelEntries
  } = isFuzzy ? (fuzzyEntries() as never) : kMeansEntries();
  const most = isFuzzy ? LIMITS.clusters : LIMITS.kMeansClusters;
  const isEstimator = (value: unknown): boolean => isFuzzy || value === KMeans;
  const entries = {
    ...modelEntries,
    nClusters: withDefault(
      oneOrMore(wholeNumber(1, most), `a whole number from 1 to ${most}`),
      range(9).map((index) => index + 2),
    ),
    criterion: withDefault(
      oneOf(['silhouette', 'calinskiHarabasz', 'daviesBouldin', 'xieBeni']),
      'silhouette',
    ),
    sampleSize: withDefault(wholeNumber(2), 10_000),
    nInit: withDefault(wholeNumber(1), 10),
    estimator: withDefault(
      satisfying<typeof KMeans>(isEstimator, 'the class KMeans or FuzzyCMeans'),
      KMeans,
    ),
    ...fitEntries<CenterParameters>(),
  };
  const {
    estimator: Estimator,
    nClusters: counts,
    criterion,
    sampleSize,
    sampleWeight,
    signal,
    onProgress,
    onWarning,
    ...modelOptions
  } = parse('selectClusters', entries, options);
  if (criterion === 'xieBeni' && !isFuzzy) {
    throw new InputError(
      "selectClusters: criterion 'xieBeni' needs memberships. Add estimator: FuzzyCMeans.",
    );
  }
  const call = { sampleWeight, signal, onProgress, onWarning };
  return {
    Estimator,
    counts,
    criterion,
    sampleSize,
    modelOptions: modelOptions as KMeansOptions,
    call,
  };
}
