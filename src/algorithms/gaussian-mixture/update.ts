import { clamp, product, total } from '../../core/arrays.js';
import type { Moments } from '../../core/jobs.js';
import { factorize } from '../../core/triangular.js';
import type { Summary } from '../../data/table.js';
import { corners, distributionsOf } from './categorical.js';
import {
  covarianceShape,
  type Mixture,
  type MixtureShape,
  matricesOf,
  momentShape,
} from './mixture.js';

/** scikit-learn adds ten epsilons of a row to each component's weight, so that none divides by 0. */
const TOKEN_ROWS = 10 * Number.EPSILON;

/** A pivot below this share of its variance is too near rounding error to hold still, even in float64. */
const LEAST_PIVOT = 1e-12;

/** Subtracting a mean's move of more than ten standard deviations costs float32 too many digits. */
export const MOST_SQUARED_MOVE = 100;

/** Each component's size, mean and covariance, before the covariance type and `regCovar` apply. */
export interface Estimates {
  /** n_m = Σp. */
  readonly sizes: Float64Array;
  /** μ_m = anchor + Σpδ / n_m. */
  readonly means: Float64Array;
  /** S_m = Σpδδᵀ / n_m − (μ_m − anchor)(μ_m − anchor)ᵀ, or its diagonal. */
  readonly spreads: Float64Array;
  /** Whether that subtraction cancelled so much that the moments should be summed again. */
  readonly movedFar: boolean;
}

export function estimate(
  shape: MixtureShape,
  { weight, deviation, scatter }: Moments,
  anchors: Float64Array,
  regCovar: number,
  { totalWeight, weightedRows, variance, observed }: Summary,
  priorScatter?: Float64Array,
): Estimates {
  const sizes = weight.map((sum) => sum + (TOKEN_ROWS * totalWeight) / weightedRows);
  const { columns, dense } = momentShape(shape);
  const means = new Float64Array(anchors.length);
  const spreads = new Float64Array(scatter.length);
  let movedFar = false;
  for (let m = 0; m < sizes.length; m++) {
    const share = 1 / sizes[m];
    const first = m * columns;
    for (let a = 0; a < columns; a++) {
      const move = deviation[first + a] * share;
      const own = dense ? (first + a) * columns + a : first + a;
      means[first + a] = anchors[first + a] + move;
      const spread = scatter[own] * share - move * move;
      // No component scatters more than all the rows do, but by its gaps or if float32 has overflowed.
      spreads[own] = observed ? spread : Math.min(spread, 2 * totalWeight * variance[a] * share);
      for (let b = 0; dense && b < a; b++) {
        const entry = (scatter[own - a + b] - move * deviation[first + b]) * share;
        spreads[own - a + b] = spreads[(first + b) * columns + a] = entry;
      }
      // A mean that cannot move any closer, or is that of a level or of noise, has nothing to gain from another pass.
      if (means[first + a] === anchors[first + a] || a >= shape.columns || m >= shape.count)
        continue;
      const added = regCovar + (priorScatter ? priorScatter[a] * share : 0);
      if (move * move > MOST_SQUARED_MOVE * (spreads[own] + added)) movedFar = true;
    }
  }
  return { sizes, means, spreads, movedFar };
}

/**
 * A division puts each gap on its centre. This gives the gaps, of weight `missed`, the variance of the
 * component's observed cells, with one row's worth of the column's own in case it has none.
 */
export function spreadGaps(
  { sizes, spreads }: Estimates,
  missed: Float64Array,
  { columns, totalWeight, weightedRows, variance }: Summary,
): void {
  const oneRow = totalWeight / weightedRows;
  missed.forEach((weight, at) => {
    const [size, d] = [sizes[Math.floor(at / columns)], at % columns];
    const own = spreads.length > missed.length ? at * columns + d : at;
    const guess =
      (size * spreads[own] + oneRow * variance[d]) / (Math.max(size - weight, 0) + oneRow);
    spreads[own] += (weight / size) * guess;
  });
}

/** This share of a starting component's levels are those of all rows. */
const LEVEL_BLEND = 0.2;

/** A division leaves some levels out of some components, and EM could never bring them back. */
export function blendLevels(
  { means }: Estimates,
  numeric: number,
  { columns, mean }: Summary,
): void {
  means.forEach((own, at) => {
    if (at % columns >= numeric) means[at] += LEVEL_BLEND * (mean[at % columns] - own);
  });
}

/** Cuts correlations back to ±1. Rounding can leave them too far out for larger variances to mend. */
function boundCorrelations(matrix: Float64Array, columns: number): void {
  const spreads = new Float64Array(columns).map((_, d) => Math.sqrt(matrix[d * columns + d]));
  for (let a = 0; a < columns; a++) {
    for (let b = 0; b < a; b++) {
      const bounded = clamp(matrix[a * columns + b], spreads[a] * spreads[b]);
      matrix[a * columns + b] = matrix[b * columns + a] = bounded;
    }
  }
}

/**
 * Makes a covariance positive definite, in place. A direction with almost no variance is raised to
 * `LEAST_PIVOT`. If rounding has made one negative, all variances grow until none is.
 */
export function makeDefinite(matrix: Float64Array, columns: number): void {
  for (let inflation = LEAST_PIVOT; inflation < 1e300; inflation *= 4) {
    const deficits = new Float64Array(columns);
    factorize(matrix, columns, (pivot, diagonal, d) => {
      deficits[d] = Math.max(LEAST_PIVOT - pivot / diagonal, 0);
      return pivot + deficits[d] * diagonal;
    });
    const isMild = deficits.every((deficit) => deficit <= 2 * LEAST_PIVOT);
    for (let d = 0; d < columns; d++)
      matrix[d * columns + d] *= 1 + (isMild ? deficits[d] : inflation);
    if (isMild) return;
    boundCorrelations(matrix, columns);
  }
  throw new RangeError('A covariance is not finite.');
}

function refuseSmall(pivot: number, diagonal: number): number {
  return pivot / diagonal >= LEAST_PIVOT ? pivot : NaN;
}

export function regularize(
  { model, columns }: MixtureShape,
  pooled: Float64Array,
  regCovar: number,
  { variance }: Summary,
): Float64Array {
  const covariances = pooled.slice();
  const dense = model.dense;
  const width = model.round ? 1 : columns;
  const variances = dense ? pooled.length / columns : pooled.length;
  for (let d = 0; d < width; d++) {
    // With regCovar 0, a variance still must not be 0.
    const least = regCovar > 0 ? 0 : Math.max(1e-24 * (variance[d] || 1), 1e-240);
    for (let n = d; n < variances; n += width) {
      const at = dense ? n * columns + d : n;
      covariances[at] = (pooled[at] > least ? pooled[at] : least) + regCovar;
    }
  }
  if (!dense) return covariances;
  const lower = new Float64Array(columns * columns);
  for (const matrix of matricesOf(covariances, columns)) {
    // Nearly every covariance is definite as it is, and this finds that out soonest.
    factorize(matrix, columns, refuseSmall, columns, lower);
    if (!Number.isFinite(lower[lower.length - 1])) makeDefinite(matrix, columns);
  }
  return covariances;
}

/** The model's update, with one amount added to the variances before it, and another after. */
function covariancesOf(
  shape: MixtureShape,
  { sizes, spreads }: Pick<Estimates, 'sizes' | 'spreads'>,
  [first, last]: readonly number[],
  summary: Summary,
  before?: Float64Array,
): Float64Array {
  const { isConstrained, update } = shape.model;
  const own = isConstrained ? regularize(shape, spreads, first, summary) : spreads;
  return regularize(shape, update(sizes, own, before), last, summary);
}

/** A constraint stretches `regCovar` out of recognition. This adds it last, so that a collapse shows. */
export function withBareCollapse(mixture: Mixture, regCovar: number, summary: Summary): Mixture {
  const { weights: sizes, spreads, covariances: before } = mixture;
  if (!spreads) return mixture;
  const covariances = covariancesOf(mixture, { sizes, spreads }, [0, regCovar], summary, before);
  return { ...mixture, covariances };
}

/** The M-step. A constraint applies after `regCovar` has been added, so that it holds exactly. */
export function maximize(
  shape: MixtureShape,
  estimates: Estimates,
  regCovar: number,
  summary: Summary,
  before?: Mixture,
): Mixture {
  const { model, count, columns, categories } = shape;
  const all = total(estimates.sizes);
  // Of the noise, which comes last, only the size is of use.
  const [sizes, allMeans, allSpreads] = [estimates.sizes, estimates.means, estimates.spreads].map(
    (entries) => entries.subarray(0, (entries.length / estimates.sizes.length) * count),
  );
  const [means, spreads] = [allMeans, allSpreads].map((entries) =>
    categories ? corners(entries, count, summary.columns, columns) : entries,
  );
  const added = model.isConstrained ? [regCovar, 0] : [0, regCovar];
  const covariances =
    columns > 0
      ? covariancesOf(shape, { sizes, spreads }, added, summary, before?.covariances)
      : new Float64Array(product(covarianceShape(shape))).fill(1);
  return {
    ...shape,
    weights: sizes.map((size) => size / all),
    means,
    covariances,
    spreads: model.isConstrained && columns > 0 ? spreads : undefined,
    categories: categories && distributionsOf(categories, allMeans, count),
    noise: before?.noise && { ...before.noise, weight: estimates.sizes[count] / all },
  };
}
