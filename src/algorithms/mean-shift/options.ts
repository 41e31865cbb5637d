import { InputError } from '../../core/errors.js';
import {
  arrayCopy,
  flag,
  numberThat,
  oneOf,
  optional,
  parse,
  type Schema,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions, TableOptions } from '../../core/types.js';
import type { Points } from '../../data/forms.js';
import { readPoints } from '../shared/centers-state.js';
import { commonEntries, metricSchema, tableEntries } from '../shared/options.js';

/** Options of `MeanShift`. `maxIter` is 300 by default, and `tol` 1e-3, in bandwidths. */
export interface MeanShiftOptions<Key extends string = string>
  extends CommonOptions,
    TableOptions<Key> {
  /** The kernel's standard deviation or radius, in the data's units or the scaled ones. Otherwise it is estimated. */
  bandwidth?: number;
  /** As for `KMeans`. The bandwidth is then 1 − cos, or kilometres. Default `'euclidean'`. */
  metric?: 'euclidean' | 'cosine' | 'haversine';
  /** `'flat'` gives scikit-learn's results. Default `'gaussian'`. */
  kernel?: 'gaussian' | 'flat';
  /** Start one point from each occupied cell of a grid, not from every row. Default false. */
  binSeeding?: boolean;
  /** The points to start from, one row each. */
  seeds?: Points;
  /** If false, a row farther than the bandwidth from every centre is labelled −1. Default true. */
  clusterAll?: boolean;
  /** `'basin'` keeps some labelled rows, so that `predict` agrees with `labels`. Default `'nearest'`. */
  predictBy?: 'nearest' | 'basin';
}

export interface MeanShiftSettings
  extends Required<Omit<MeanShiftOptions, 'bandwidth' | 'seeds' | 'columns'>> {
  readonly columns?: readonly string[];
  readonly bandwidth?: number;
  readonly seeds?: unknown[];
}

export function bandwidthSchema(): Schema<number> {
  return numberThat(
    (value) => value >= 1e-150 && value <= 1e150,
    'a number above 0 (from 1e-150 to 1e150)',
  );
}

export function checkOptions(options: unknown): MeanShiftSettings {
  const entries = {
    bandwidth: optional(bandwidthSchema()),
    metric: metricSchema(),
    kernel: withDefault(oneOf(['gaussian', 'flat']), 'gaussian'),
    binSeeding: withDefault(flag(), false),
    seeds: optional(arrayCopy()),
    clusterAll: withDefault(flag(), true),
    predictBy: withDefault(oneOf(['nearest', 'basin']), 'nearest'),
    ...tableEntries(),
    ...commonEntries(300, 1e-3),
  };
  const settings = parse<MeanShiftSettings>('MeanShift', entries, options);
  if (settings.missing !== 'error') {
    throw new InputError(
      "MeanShift: a row with gaps has no place to climb from, so missing cannot be 'marginalize'. " +
        "Leave out the incomplete rows, or fill them in with a mixture's impute().",
    );
  }
  if (settings.seeds) readPoints(settings.seeds, 'seeds', settings);
  return settings;
}
