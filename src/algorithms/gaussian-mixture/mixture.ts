import { concatenate, dot, nest, range, rowOf, total } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import { cholesky, factorize, gram, invertLower, positivePivot } from '../../core/triangular.js';
import { levelCount } from '../../data/categories.js';
import type { Category } from '../../data/grid.js';
import type { Summary } from '../../data/table.js';
import {
  type CategoryParameters,
  type Distribution,
  toCategoryParameters,
  withLevels,
} from './categorical.js';
import type { CovarianceModel } from './covariance-models.js';
import { type Box, type Noise, withFlatGaussian } from './noise.js';

/** As in scikit-learn. `'full'`: M×D×D; `'tied'`: D×D; `'diag'`: M×D; `'spherical'`: M. */
export type Covariances = number[][][] | number[][] | number[];

/** A mixture's parameters as plain arrays. */
export interface MixtureParameters {
  readonly weights: number[];
  readonly means: number[][];
  readonly covariances: Covariances;
  /** Only with categorical columns, by their names or indices. The above cover the other columns. */
  readonly categories?: Record<string, CategoryParameters>;
  /** Only with `noise`: its share, which `weights` leave over. */
  readonly noiseWeight?: number;
  /** Only with `noise`: the box over whose volume that share is spread. */
  readonly noiseBox?: Box<number[]>;
}

export interface MixtureShape {
  readonly model: CovarianceModel;
  readonly count: number;
  /** The numeric ones. */
  readonly columns: number;
  readonly categories?: readonly Category[];
}

/** A mixture's parameters as flat arrays. Its covariances are always positive definite. */
export interface Mixture extends MixtureShape {
  readonly weights: Float64Array;
  readonly means: Float64Array;
  readonly covariances: Float64Array;
  readonly categories?: readonly Distribution[];
  readonly noise?: Noise;
  /** Only after a constrained M-step: the components' own spreads, which show any collapse. */
  readonly spreads?: Float64Array;
}

/** A direction with less than this share of its column's variance needs more than float32 sums. */
export const COLLINEAR = 1e-3;

export function covarianceShape({ model, count, columns }: MixtureShape): number[] {
  return model.shape(count, columns);
}

/** Views of the D×D matrices of a full or tied mixture. */
export function matricesOf(covariances: Float64Array, columns: number): Float64Array[] {
  const size = columns * columns;
  return range(covariances.length / size).map((m) => rowOf(covariances, m, size));
}

/** M×D: each component's variance in each column. */
export function variancesOf({
  model,
  count,
  columns,
  covariances,
}: MixtureShape & Pick<Mixture, 'covariances'>): Float64Array {
  if (!model.dense && !model.round) return covariances;
  const variances = new Float64Array(count * columns);
  for (let m = 0, at = 0; m < count; m++) {
    for (let d = 0; d < columns; d++, at++) {
      if (model.round) variances[at] = covariances[m];
      else variances[at] = covariances[(model.shared ? d : at) * columns + d];
    }
  }
  return variances;
}

/** For each component, the L with L·Lᵀ = Σ. Tied components share one array. */
export function choleskyFactors({ count, columns, covariances }: Mixture): Float64Array[] {
  const factors = matricesOf(covariances, columns).map((matrix) => cholesky(matrix, columns));
  return range(count).map((m) => factors[m % factors.length] as Float64Array);
}

/** Turns covariances into precisions, or back. They must be positive definite. */
export function invert({ model, columns }: MixtureShape, values: Float64Array): Float64Array {
  if (!model.dense) return values.map((value) => 1 / value);
  const inverse = (matrix: Float64Array): Float64Array =>
    gram(invertLower(cholesky(matrix, columns) as Float64Array, columns), columns);
  return concatenate(matricesOf(values, columns).map(inverse));
}

/** W = L⁻¹ for each component, or for diagonal covariances, 1/σ. */
function precisionFactors(mixture: Mixture, variances: Float64Array): Float64Array {
  const { model, columns } = mixture;
  if (!model.dense) {
    const factors = new Float64Array(variances.length);
    for (let at = 0; at < factors.length; at++) factors[at] = 1 / Math.sqrt(variances[at]);
    return factors;
  }
  const area = columns * columns;
  const factors = new Float64Array(mixture.count * area);
  const lower = new Float64Array(area);
  matricesOf(mixture.covariances, columns).forEach((matrix, m) => {
    factorize(matrix, columns, positivePivot, columns, lower);
    invertLower(lower, columns, rowOf(factors, m, area));
  });
  for (let m = 1; model.shared && m < mixture.count; m++) factors.copyWithin(m * area, 0, area);
  return factors;
}

/** log(α·N(x)) = log α − (D/2)·log 2π + Σ log W_dd − ½‖W(x − μ)‖². */
export function toGaussians(mixture: Mixture): Gaussians {
  const { model, count, columns, weights, means } = mixture;
  const dense = model.dense;
  const variances = variancesOf(mixture);
  const factors = precisionFactors(mixture, variances);
  const offsets = new Float64Array(count);
  let collinear = false;
  for (let m = 0, at = 0; m < count; m++) {
    offsets[m] = Math.log(weights[m]) - (columns / 2) * Math.log(2 * Math.PI);
    for (let d = 0; d < columns; d++, at++) {
      const diagonal = factors[dense ? at * columns + d : at];
      offsets[m] += Math.log(diagonal);
      if (dense && !(COLLINEAR * variances[at] * diagonal * diagonal <= 1)) collinear = true;
    }
  }
  const own = { count, columns, dense, means, factors, offsets, collinear };
  const gaussians = mixture.noise ? withFlatGaussian(own, mixture.noise) : own;
  return mixture.categories ? withLevels(gaussians, mixture.categories) : gaussians;
}

/** The components for which `collinear` is set. */
export function flatComponents({ count, columns, factors, collinear }: Gaussians): number[] {
  const isFlat = (m: number): boolean => {
    const lower = invertLower(rowOf(factors, m, columns * columns), columns);
    return range(columns).some((d) => {
      const row = rowOf(lower, d, columns);
      return COLLINEAR * dot(row, row) > row[d] ** 2;
    });
  };
  return collinear ? range(count).filter(isFlat) : [];
}

export function toParameters(mixture: Mixture): MixtureParameters {
  const { noise } = mixture;
  return {
    weights: Array.from(mixture.weights),
    means: nest(mixture.means, [mixture.count, mixture.columns]) as number[][],
    covariances: nest(mixture.covariances, covarianceShape(mixture)) as Covariances,
    ...(mixture.categories && { categories: toCategoryParameters(mixture.categories) }),
    ...(noise && {
      noiseWeight: noise.weight,
      noiseBox: { center: Array.from(noise.center), widths: Array.from(noise.widths) },
    }),
  };
}

/** The Gaussians' weights, and then any noise's. */
export function allWeights({ weights, noise }: Mixture): Float64Array {
  return noise ? concatenate([weights, Float64Array.of(noise.weight)]) : weights;
}

/** The passes count the noise as a last component, and users know it as −1. */
export function labelOf(component: number, { count }: Mixture): number {
  return component < count ? component : -1;
}

/** Each Gaussian's share of the rows that are not noise. */
export function gaussianShares({ weights, noise }: Mixture): Float64Array {
  const all = (noise && total(weights)) || 1;
  return weights.map((weight) => weight / all);
}

/** The mean and the variance of each column under all the Gaussians. */
export function columnMoments(mixture: Mixture): Pick<Summary, 'mean' | 'variance'> {
  const { columns, means } = mixture;
  const weights = gaussianShares(mixture);
  const variances = variancesOf(mixture);
  const average = (entry: (at: number, d: number) => number): Float64Array =>
    new Float64Array(columns).map((_, d) =>
      weights.reduce((sum, weight, m) => sum + weight * entry(m * columns + d, d), 0),
    );
  const mean = average((at) => means[at]);
  const variance = average((at, d) => variances[at] + (means[at] - mean[d]) ** 2);
  return { mean, variance };
}

/** As in mclust, noise has two: its weight and its density. */
export function freeParameters({ model, count, columns, categories = [], noise }: Mixture): number {
  const numeric = columns > 0 ? count * columns + model.freeParameters(count, columns) : 0;
  return (
    count - 1 + numeric + count * (levelCount(categories) - categories.length) + (noise ? 2 : 0)
  );
}

/** The shape of what the passes sum, which has a column for each level. */
export function momentShape({
  model,
  count,
  columns,
  categories,
}: MixtureShape): Pick<Gaussians, 'count' | 'columns' | 'dense'> {
  return { count, columns: columns + levelCount(categories), dense: model.dense && columns > 0 };
}
