import { rowOf, total } from '../../core/arrays.js';

/** One matrix for each component, one for all, one diagonal each, or one variance each. */
export type CovarianceType = 'full' | 'tied' | 'diag' | 'spherical';

/** A constraint on the components' covariances. */
export interface CovarianceModel {
  readonly name: CovarianceType;
  /** Whether its update needs each component's whole scatter matrix, rather than the diagonal. */
  readonly dense: boolean;
  /** Whether all components have one covariance. */
  readonly shared: boolean;
  /** Whether a covariance is one variance, the same in every direction. */
  readonly round: boolean;
  /** The shape of `covariances`. */
  shape(count: number, columns: number): number[];
  freeParameters(count: number, columns: number): number;
  /** The covariances, from each component's size and its own spread. */
  update(sizes: Float64Array, spreads: Float64Array): Float64Array;
}

const triangle = (columns: number): number => (columns * (columns + 1)) / 2;

function pooled(sizes: Float64Array, spreads: Float64Array): Float64Array {
  const all = total(sizes);
  const area = spreads.length / sizes.length;
  return new Float64Array(area).map((_, at) =>
    sizes.reduce((sum, size, m) => sum + (size / all) * spreads[m * area + at], 0),
  );
}

function averaged(sizes: Float64Array, spreads: Float64Array): Float64Array {
  const columns = spreads.length / sizes.length;
  return sizes.map((_, m) => total(rowOf(spreads, m, columns)) / columns);
}

export const COVARIANCE_MODELS: Readonly<Record<CovarianceType, CovarianceModel>> = {
  full: {
    name: 'full',
    dense: true,
    shared: false,
    round: false,
    shape: (count, columns) => [count, columns, columns],
    freeParameters: (count, columns) => count * triangle(columns),
    update: (_, spreads) => spreads,
  },
  tied: {
    name: 'tied',
    dense: true,
    shared: true,
    round: false,
    shape: (_, columns) => [columns, columns],
    freeParameters: (_, columns) => triangle(columns),
    update: pooled,
  },
  diag: {
    name: 'diag',
    dense: false,
    shared: false,
    round: false,
    shape: (count, columns) => [count, columns],
    freeParameters: (count, columns) => count * columns,
    update: (_, spreads) => spreads,
  },
  spherical: {
    name: 'spherical',
    dense: false,
    shared: false,
    round: true,
    shape: (count) => [count],
    freeParameters: (count) => count,
    update: averaged,
  },
};
