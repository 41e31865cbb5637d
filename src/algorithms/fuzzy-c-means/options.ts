import {
  arrayCopy,
  type Entries,
  numberThat,
  optional,
  parse,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions, PartialFitOptions, TableOptions } from '../../core/types.js';
import type { Points } from '../../data/forms.js';
import { readPoints } from '../shared/centers-state.js';
import type { ModelSettings } from '../shared/model.js';
import {
  checkGapMetric,
  clusterCount,
  commonEntries,
  halfLifeSchema,
  metricSchema,
  tableEntries,
  warmStartSchema,
} from '../shared/options.js';

/** Options of `FuzzyCMeans`. `maxIter` is 300 by default, and `tol` 1e-5. */
export interface FuzzyCMeansOptions<Key extends string = string>
  extends CommonOptions,
    PartialFitOptions,
    TableOptions<Key> {
  /** Default 2. */
  nClusters?: number;
  /** Above 1. Near 1 the memberships are those of k-means; higher values blur them. Default 2. */
  fuzziness?: number;
  /**
   * `'diagonal'` divides each column by its standard deviation, and `'mahalanobis'` uses the whole
   * data's covariance. `'manhattan'` makes the centres weighted medians. `'cosine'` and `'haversine'`
   * are as for `KMeans`. Default `'euclidean'`.
   */
  metric?: 'euclidean' | 'diagonal' | 'mahalanobis' | 'manhattan' | 'cosine' | 'haversine';
  /** The starting centres, one row each. Otherwise they come from k-means++. */
  centersInit?: Points;
  /** Whether a later `fit` goes on from the last one's centres. Default false. */
  warmStart?: boolean;
}

export interface FuzzySettings
  extends ModelSettings,
    Required<Pick<FuzzyCMeansOptions, 'nClusters' | 'fuzziness' | 'metric'>> {
  readonly centersInit?: unknown[];
}

export function fuzzyEntries(): Entries<Omit<FuzzySettings, 'categorical'>> {
  const isFuzziness = (value: number): boolean => value > 1 && value <= 1000;
  return {
    nClusters: clusterCount(2),
    fuzziness: withDefault(numberThat(isFuzziness, 'a number above 1, and at most 1000'), 2),
    metric: metricSchema('diagonal', 'mahalanobis', 'manhattan'),
    centersInit: optional(arrayCopy()),
    warmStart: warmStartSchema(),
    halfLife: halfLifeSchema(),
    ...tableEntries(),
    ...commonEntries(300, 1e-5),
  };
}

export function checkOptions(options: unknown): FuzzySettings {
  const settings = parse<FuzzySettings>('FuzzyCMeans', fuzzyEntries(), options);
  checkGapMetric('FuzzyCMeans', settings, /^(cosine|haversine|mahalanobis)$/.test(settings.metric));
  if (settings.centersInit) readPoints(settings.centersInit, 'centersInit', settings);
  return settings;
}
