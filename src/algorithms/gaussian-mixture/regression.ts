import { concatenate, range, rowOf } from '../../core/arrays.js';
import { factorize, symmetric } from '../../core/triangular.js';
import { isDense, type Mixture, matricesOf, variancesOf } from './mixture.js';
import { makeDefinite } from './update.js';

/** In another order of its columns, rounding may leave a nearly singular matrix no pivot. */
function keepPositive(pivot: number, diagonal: number): number {
  return Math.max(pivot, Number.EPSILON * diagonal);
}

/**
 * A mixture, factorised once to be conditioned on the same columns many times. With the given
 * columns first, Σ = L·Lᵀ and L = [A 0; B C]. For z = A⁻¹(x_given − μ_given), a component becomes
 *
 *   weight ∝ α·exp(−½‖z‖²) / det A      mean = μ_rest + B·z      covariance = C·Cᵀ
 */
export class Regression {
  /** M, as the last `condition` left them. */
  readonly weights: Float64Array;
  /** M × the rest, likewise. */
  readonly means: Float64Array;
  private readonly order: number[];
  /** Each L: one if tied, and none if diagonal. */
  private readonly lowers: Float64Array[];
  /** M × the given: the diagonal of each A. */
  private readonly pivots: Float64Array;
  /** log(α / det A). */
  private readonly offsets: Float64Array;
  private readonly z: Float64Array;

  constructor(
    private readonly mixture: Mixture,
    private readonly given: readonly number[],
    private readonly rest: readonly number[],
  ) {
    const { type, count, columns, covariances } = mixture;
    const order = [...given, ...rest];
    const lowers = (isDense(type) ? matricesOf(covariances, columns) : []).map((matrix) => {
      const reordered = symmetric(columns, (i, j) => matrix[order[i] * columns + order[j]]);
      return factorize(reordered, columns, keepPositive);
    });
    const variances = isDense(type) ? undefined : variancesOf(mixture);
    this.pivots = new Float64Array(count * given.length);
    this.offsets = mixture.weights.map(Math.log);
    for (let m = 0, at = 0; m < count; m++) {
      for (let i = 0; i < given.length; i++, at++) {
        this.pivots[at] = variances
          ? Math.sqrt(variances[m * columns + given[i]])
          : lowers[m % lowers.length][i * columns + i];
        this.offsets[m] -= Math.log(this.pivots[at]);
      }
    }
    this.order = order;
    this.lowers = lowers;
    this.weights = new Float64Array(count);
    this.means = new Float64Array(count * rest.length);
    this.z = new Float64Array(given.length);
  }

  /** Sets `weights` and `means` for the row that begins at `values[start]`. */
  condition(values: Float64Array, start: number): void {
    const { weights, offsets } = this;
    const { count } = this.mixture;
    let least = Infinity;
    for (let m = 0; m < count; m++) {
      const squared = this.regress(m, values, start);
      weights[m] = squared < Number.MAX_VALUE ? squared : Number.MAX_VALUE;
      if (offsets[m] > -Infinity && weights[m] < least) least = weights[m];
    }
    // Far from every component, ‖z‖² would swallow the offsets, so what all share goes first.
    let peak = -Infinity;
    for (let m = 0; m < count; m++) {
      weights[m] = offsets[m] - (weights[m] - least) / 2;
      if (weights[m] > peak) peak = weights[m];
    }
    let sum = 0;
    for (let m = 0; m < count; m++) sum += weights[m] = Math.exp(weights[m] - peak);
    for (let m = 0; m < count; m++) weights[m] /= sum;
  }

  /** Of the rest, in the shape of the mixture's type. They do not depend on the given values. */
  covariances(): Float64Array {
    const { type, count, columns, covariances } = this.mixture;
    const { given, rest } = this;
    if (type === 'spherical') return covariances;
    if (type === 'diag') {
      const ofRest = (m: number): Float64Array =>
        Float64Array.from(rest, (d) => covariances[m * columns + d]);
      return concatenate(range(count).map(ofRest));
    }
    const schurComplement = (lower: Float64Array): Float64Array => {
      const rows = rest.map((_, r) => rowOf(lower, given.length + r, columns).slice(given.length));
      const matrix = symmetric(rest.length, (i, j) =>
        rows[i].reduce((sum, entry, k) => sum + entry * rows[j][k], 0),
      );
      makeDefinite(matrix, rest.length);
      return matrix;
    };
    return concatenate(this.lowers.map(schurComplement));
  }

  /** One forward substitution finds z, and goes on to the component's mean. Returns ‖z‖². */
  private regress(m: number, values: Float64Array, start: number): number {
    const { order, lowers, pivots, means, z } = this;
    const { columns, means: centers } = this.mixture;
    const known = z.length;
    const lower = lowers[lowers.length > 1 ? m : 0];
    const reach = lower ? known : 0;
    let squared = 0;
    for (let i = 0; i < columns; i++) {
      const center = centers[m * columns + order[i]];
      const end = i < reach ? i : reach;
      let shift = 0;
      for (let k = 0; k < end; k++) shift += lower[i * columns + k] * z[k];
      if (i < known) {
        z[i] = (values[start + order[i]] - center - shift) / pivots[m * known + i];
        squared += z[i] * z[i];
      } else {
        means[m * (columns - known) + i - known] = center + shift;
      }
    }
    return squared;
  }
}
