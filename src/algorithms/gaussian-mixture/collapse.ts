import { columnOf, concatenate, range, rowOf } from '../../core/arrays.js';
import { factorize, symmetric } from '../../core/triangular.js';
import { COVARIANCE_MODELS } from './covariance-models.js';
import { type Mixture, matricesOf, variancesOf } from './mixture.js';

// A component that lies on one value, such as the zeros of a 0/1 column, has a likelihood that only
// regCovar bounds. To compare it fairly with others, it is judged as if it had an ordinary spread.
// A spread here is a column's variance given the columns before it, which is a Cholesky pivot.

/** A variance within this share of `regCovar` has nothing of its own. */
const OWN_SHARE = 1e-4;

/** Nor has a direction with less than this share of its column's variance. */
const FLAT = 1e-10;

/** Nor has a column whose standard deviation is the rounding error of its mean. */
const ROUNDING = 1e-14;

/** One component's spread in each column, and whether it has collapsed there. */
export interface Spreads {
  readonly values: Float64Array;
  readonly isFlat: boolean[];
}

/** The variance that each column would have with no spread of its own. */
function lentVariances(mean: Float64Array, regCovar: number, variance: Float64Array): Float64Array {
  const least = (d: number): number => regCovar * (1 + OWN_SHARE) || 1e-22 * (variance[d] || 1);
  return mean.map((value, d) => least(d) + (ROUNDING * value) ** 2);
}

function denseSpreads(covariance: Float64Array, lent: Float64Array): Spreads {
  const columns = lent.length;
  const values = new Float64Array(columns);
  const isFlat: boolean[] = [];
  factorize(covariance, columns, (pivot, diagonal, d) => {
    values[d] = Math.max(pivot, Number.EPSILON * diagonal);
    return values[d];
  });
  const own = symmetric(columns, (a, b) => covariance[a * columns + b] - (a === b ? lent[a] : 0));
  factorize(own, columns, (pivot, diagonal, d) => {
    isFlat[d] = !(diagonal > 0 && pivot > FLAT * diagonal);
    // A flat column then explains nothing of the later ones.
    return isFlat[d] ? Infinity : pivot;
  });
  return { values, isFlat };
}

/** For each component. `variance` is that of the data's columns. */
export function spreadsOf(mixture: Mixture, regCovar: number, variance: Float64Array): Spreads[] {
  const { model, count, columns, means, covariances } = mixture;
  const variances = variancesOf(mixture);
  const matrices = model.dense ? matricesOf(covariances, columns) : undefined;
  return range(count).map((m) => {
    const lent = lentVariances(rowOf(means, m, columns), regCovar, variance);
    if (matrices) return denseSpreads(matrices[m % matrices.length], lent);
    const values = rowOf(variances, m, columns);
    return { values, isFlat: range(columns).map((d) => values[d] <= lent[d]) };
  });
}

/** The one Gaussian with the mixture's mean and covariance, which are those of the data. */
function merged(mixture: Mixture): Mixture {
  const { model, columns, weights, means, covariances } = mixture;
  const variances = variancesOf(mixture);
  const average = (entry: (m: number) => number): number =>
    weights.reduce((sum, weight, m) => sum + weight * entry(m), 0);
  const mean = new Float64Array(columns).map((_, d) => average((m) => means[m * columns + d]));
  const between = (m: number, a: number, b: number): number =>
    (means[m * columns + a] - mean[a]) * (means[m * columns + b] - mean[b]);
  const one = { count: 1, columns, weights: Float64Array.of(1), means: mean };
  if (!model.dense) {
    const diagonal = mean.map((_, d) =>
      average((m) => variances[m * columns + d] + between(m, d, d)),
    );
    return { ...one, model: COVARIANCE_MODELS.diag, covariances: diagonal };
  }
  const matrices = matricesOf(covariances, columns);
  const matrix = symmetric(columns, (a, b) =>
    average((m) => matrices[m % matrices.length][a * columns + b] + between(m, a, b)),
  );
  return { ...one, model: COVARIANCE_MODELS.full, covariances: matrix };
}

/**
 * The variance that a component is credited with in a column where all its rows have one `value`.
 * It depends on the rows alone, so that all candidates get the same.
 */
function ordinaryVariance(column: Float64Array, value: number, blur: number): number {
  const gaps = column
    .map((other) => Math.abs(other - value))
    .filter((gap) => gap > blur)
    .sort();
  if (gaps.length === 0) return Infinity;
  const quartile = gaps[gaps.length >> 2];
  const standsAlone = gaps[0] > quartile / 4;
  // Gaussians of variance h²/3 on levels h apart add up to an even density. And a quarter of a
  // Gaussian's rows lie within a fifth of √e standard deviations of its mean.
  return standsAlone ? quartile ** 2 / 3 : (5 * quartile) ** 2;
}

/** The mixture with its collapsed directions widened. `sample` holds rows of the data. */
export function widened(
  mixture: Mixture,
  regCovar: number,
  variance: Float64Array,
  sample: Float64Array,
): Mixture {
  const { model, columns, means, covariances } = mixture;
  const variances = variancesOf(mixture);
  const all = merged(mixture);
  const middle = all.means;
  const [whole] = spreadsOf(all, regCovar, variance);
  const floorOf = (m: number, d: number, spread: number): number => {
    // A column that is constant, or follows from others, favours no mixture over another.
    if (whole.isFlat[d]) return whole.values[d];
    // At its mean, a Gaussian of e times a variance has the mean log density of one of that variance.
    const noGain = Math.E * whole.values[d];
    const isSlanted = variances[m * columns + d] > 2 * spread;
    if (isSlanted) return noGain;
    // A GPU finds the mean to float32's precision.
    const blur = Math.max(
      Math.sqrt(spread) / 10,
      1e-6 * Math.abs(means[m * columns + d] - middle[d]),
    );
    const ordinary = ordinaryVariance(columnOf(sample, d, columns), means[m * columns + d], blur);
    const floor = Math.min(ordinary, noGain);
    // A regCovar as large as the error of rounding to those levels is the user's own bound.
    return spread >= ordinary / 4 ? spread : Math.max(floor, spread);
  };
  const matrices = model.dense ? matricesOf(covariances, columns) : undefined;
  const parts = spreadsOf(mixture, regCovar, variance).map(({ values, isFlat }, m) => {
    const wider = values.map((spread, d) => (isFlat[d] ? floorOf(m, d, spread) : spread));
    if (!matrices) return wider;
    const matrix = matrices[m % matrices.length].slice();
    factorize(matrix.slice(), columns, (pivot, _, d) => {
      const spread = Math.max(pivot, wider[d]);
      matrix[d * columns + d] += spread - pivot;
      return spread;
    });
    return matrix;
  });
  return {
    ...mixture,
    model: COVARIANCE_MODELS[matrices ? 'full' : 'diag'],
    covariances: concatenate(parts),
  };
}
