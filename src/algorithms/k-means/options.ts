import { LIMITS } from '../../core/limits.js';
import { arrayCopy, type Entries, optional, parse } from '../../core/schema.js';
import type { CommonOptions } from '../../core/types.js';
import type { Points } from '../../data/forms.js';
import { readPoints } from '../shared/centers-state.js';
import {
  type CommonSettings,
  clusterCount,
  commonEntries,
  metricSchema,
} from '../shared/options.js';

/** Options of `KMeans`. `maxIter` is 300 by default, and `tol` 1e-4. */
export interface KMeansOptions extends CommonOptions {
  /** Default 8. */
  nClusters?: number;
  /**
   * `'cosine'` clusters directions, such as embeddings. `'haversine'` clusters places, given as
   * `[latitude, longitude]` in degrees. Default `'euclidean'`.
   */
  metric?: 'euclidean' | 'cosine' | 'haversine';
  /** The starting centres, one row each. Otherwise greedy k-means++ chooses them. */
  centersInit?: Points;
}

export interface KMeansSettings extends CommonSettings {
  readonly nClusters: number;
  readonly metric: NonNullable<KMeansOptions['metric']>;
  readonly centersInit?: unknown[];
}

export const LLOYD_DEFAULTS = { maxIter: 300, tol: 1e-4 } as const;

export function kMeansEntries(): Entries<KMeansSettings> {
  return {
    nClusters: clusterCount(8, LIMITS.kMeansClusters),
    metric: metricSchema(),
    centersInit: optional(arrayCopy()),
    ...commonEntries(LLOYD_DEFAULTS.maxIter, LLOYD_DEFAULTS.tol),
  };
}

export function checkOptions(options: unknown): KMeansSettings {
  const settings = parse<KMeansSettings>('KMeans', kMeansEntries(), options);
  if (settings.centersInit) readPoints(settings.centersInit, 'centersInit', settings);
  return settings;
}
