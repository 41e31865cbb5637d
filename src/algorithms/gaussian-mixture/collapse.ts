import { columnOf, concatenate, range, rowOf } from '../../core/arrays.js';
import { factorize, symmetric } from '../../core/triangular.js';
import { COVARIANCE_MODELS } from './covariance-models.js';
import { columnMoments, gaussianShares, type Mixture, matricesOf, variancesOf } from './mixture.js';
import { ROOT_TAU } from './noise.js';

// A component that lies on one value, such as the zeros of a 0/1 column, has a likelihood that only
// regCovar bounds. To compare it fairly with others, it is judged as if it had an ordinary spread.
// A spread here is a column's variance given the columns before it, which is a Cholesky pivot.

/** A column is flat if its variance exceeds `regCovar` by less than this share. */
const OWN_SHARE = 1e-4;

/** It is also flat if the columns before it leave less than this share of its variance. */
const FLAT = 1e-10;

/** And it is flat if its standard deviation is below this share of its mean: a rounding error. */
const ROUNDING = 1e-14;

/** One component's spread in each column, and whether it has collapsed there. */
interface Spreads {
  readonly values: Float64Array;
  readonly isFlat: boolean[];
}

/** The variance that each column would have if it were flat. */
function flatVariances(mean: Float64Array, regCovar: number, variance: Float64Array): Float64Array {
  const least = (d: number): number => regCovar * (1 + OWN_SHARE) || 1e-22 * (variance[d] || 1);
  return mean.map((value, d) => least(d) + (ROUNDING * value) ** 2);
}

function denseSpreads(covariance: Float64Array, ifFlat: Float64Array): Spreads {
  const columns = ifFlat.length;
  const values = new Float64Array(columns);
  const isFlat: boolean[] = [];
  factorize(covariance, columns, (pivot, diagonal, d) => {
    values[d] = Math.max(pivot, Number.EPSILON * diagonal);
    return values[d];
  });
  const own = symmetric(columns, (a, b) => covariance[a * columns + b] - (a === b ? ifFlat[a] : 0));
  factorize(own, columns, (pivot, diagonal, d) => {
    isFlat[d] = !(diagonal > 0 && pivot > FLAT * diagonal);
    // A flat column then explains nothing of the later ones.
    return isFlat[d] ? Infinity : pivot;
  });
  return { values, isFlat };
}

/** Each component's spreads. `variance` is that of the data's columns. */
export function spreadsOf(mixture: Mixture, regCovar: number, variance: Float64Array): Spreads[] {
  const { model, count, columns, means, covariances } = mixture;
  const variances = variancesOf(mixture);
  const matrices = model.dense ? matricesOf(covariances, columns) : undefined;
  return range(count).map((m) => {
    const ifFlat = flatVariances(rowOf(means, m, columns), regCovar, variance);
    if (matrices) return denseSpreads(matrices[m % matrices.length], ifFlat);
    const values = rowOf(variances, m, columns);
    return { values, isFlat: range(columns).map((d) => values[d] <= ifFlat[d]) };
  });
}

/** The one Gaussian with the mixture's mean and covariance, which are those of the data. */
function merged(mixture: Mixture): Mixture {
  const { model, columns, means, covariances } = mixture;
  const weights = gaussianShares(mixture);
  const { mean, variance } = columnMoments(mixture);
  const one = { count: 1, columns, weights: Float64Array.of(1), means: mean };
  if (!model.dense) return { ...one, model: COVARIANCE_MODELS.diag, covariances: variance };
  const matrices = matricesOf(covariances, columns);
  const about = (m: number, a: number, b: number): number =>
    matrices[m % matrices.length][a * columns + b] +
    (means[m * columns + a] - mean[a]) * (means[m * columns + b] - mean[b]);
  const matrix = symmetric(columns, (a, b) =>
    weights.reduce((sum, weight, m) => sum + weight * about(m, a, b), 0),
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
  // A value that stands alone, like the 0 of a 0/1 column, is one of some levels h apart. It gets
  // h²/3, at which Gaussians on all the levels add up to an even density. A value among others
  // gets e times their variance: a quarter of a Gaussian lies within √e/5 standard deviations.
  return standsAlone ? quartile ** 2 / 3 : (5 * quartile) ** 2;
}

/** The mixture with its collapsed directions widened. `sample` holds rows of the data. */
export function widened(
  mixture: Mixture,
  regCovar: number,
  variance: Float64Array,
  sample: Float64Array,
): Mixture {
  const { model, columns, means, covariances, noise } = mixture;
  const variances = variancesOf(mixture);
  const all = merged(mixture);
  const middle = all.means;
  const [whole] = spreadsOf(all, regCovar, variance);
  const floorOf = (m: number, d: number, spread: number): number => {
    // A column that is constant, or follows from others, favours no mixture over another.
    if (whole.isFlat[d]) return whole.values[d];
    // Rows at the mean of a Gaussian with e times the data's variance score just as the data does
    // under one Gaussian. With that variance, a collapse gains nothing. Nor should it gain on noise.
    const asNoise = noise ? (noise.widths[d] / ROOT_TAU) ** 2 : 0;
    const noGain = Math.max(Math.E * whole.values[d], asNoise);
    // A component that varies in this column is flat along a slant, where there are no levels.
    const isSlanted = variances[m * columns + d] > 2 * spread;
    if (isSlanted) return noGain;
    // Values this near to the mean count as equal to it, since a GPU finds it only in float32.
    const blur = Math.max(
      Math.sqrt(spread) / 10,
      1e-6 * Math.abs(means[m * columns + d] - middle[d]),
    );
    const ordinary = ordinaryVariance(
      columnOf(sample, d, variance.length),
      means[m * columns + d],
      blur,
    );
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
