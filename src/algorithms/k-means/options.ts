import { LIMITS } from '../../core/limits.js';
import { arrayCopy, type Entries, optional, parse } from '../../core/schema.js';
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

/** Options of `KMeans`. `maxIter` is 300 by default, and `tol` 1e-4. */
export interface KMeansOptions<Key extends string = string>
  extends CommonOptions,
    PartialFitOptions,
    TableOptions<Key> {
  /** Default 8. */
  nClusters?: number;
  /**
   * `'cosine'` clusters directions, such as embeddings. `'haversine'` clusters places, given as
   * `[latitude, longitude]` in degrees. Default `'euclidean'`.
   */
  metric?: 'euclidean' | 'cosine' | 'haversine';
  /** The starting centres, one row each. Otherwise greedy k-means++ chooses them. */
  centersInit?: Points;
  /** Whether a later `fit` goes on from the last one's centres. Default false. */
  warmStart?: boolean;
}

export interface KMeansSettings extends ModelSettings {
  readonly nClusters: number;
  readonly metric: NonNullable<KMeansOptions['metric']>;
  readonly centersInit?: unknown[];
}

export const LLOYD_DEFAULTS = { maxIter: 300, tol: 1e-4 } as const;

export function kMeansEntries(): Entries<Omit<KMeansSettings, 'categorical'>> {
  return {
    nClusters: clusterCount(8, LIMITS.kMeansClusters),
    metric: metricSchema(),
    centersInit: optional(arrayCopy()),
    warmStart: warmStartSchema(),
    halfLife: halfLifeSchema(),
    ...tableEntries(),
    ...commonEntries(LLOYD_DEFAULTS.maxIter, LLOYD_DEFAULTS.tol),
  };
}

export function checkOptions(options: unknown): KMeansSettings {
  const settings = parse<KMeansSettings>('KMeans', kMeansEntries(), options);
  checkGapMetric('KMeans', settings);
  if (settings.centersInit) readPoints(settings.centersInit, 'centersInit', settings);
  return settings;
}
