import { concatenate, rowOf } from '../../core/arrays.js';
import { factorize, positivePivot, symmetric } from '../../core/triangular.js';
import { allWeights, type Mixture, matricesOf, variancesOf } from './mixture.js';
import { ROOT_TAU } from './noise.js';
import { makeDefinite } from './update.js';

/**
 * Conditions a mixture on some of its columns. With those first, Σ = L·Lᵀ and L = [A 0; B C].
 * For z = A⁻¹(x_given − μ_given), a component becomes
 *
 *   weight ∝ α·exp(−½‖z‖²) / det A      mean = μ_rest + B·z      covariance = C·Cᵀ
 *
 * Any noise comes last, with z = 0 and the middle of its box for a mean.
 * It reuses its arrays, since in wide data nearly every row may lack different columns.
 */
export class Regression {
  /** The M components' weights, given the row of the last call of `condition`. */
  readonly weights: Float64Array;
  /** Their M×D means, given that row. Only the columns that were not given are set. */
  readonly means: Float64Array;
  /** Each Σ and its L: one if tied, and none if diagonal. */
  private readonly matrices: Float64Array[];
  private readonly lowers: Float64Array[];
  /** M×D: the diagonal of each A, by the mixture's own columns. */
  private readonly pivots: Float64Array;
  /** log(α / det A). */
  private readonly offsets: Float64Array;
  private readonly z: Float64Array;
  /** The `known` given columns, then the rest. */
  private readonly order: Int32Array;
  private known = 0;

  constructor(private readonly mixture: Mixture) {
    const { model, columns, covariances, noise } = mixture;
    const count = allWeights(mixture).length;
    this.weights = new Float64Array(count);
    this.means = new Float64Array(count * columns);
    this.matrices = model.dense ? matricesOf(covariances, columns) : [];
    this.lowers = this.matrices.map(({ length }) => new Float64Array(length));
    this.pivots = variancesOf(mixture).map(Math.sqrt);
    if (noise) {
      this.means.set(noise.center, mixture.means.length);
      this.pivots = concatenate([this.pivots, noise.widths.map((width) => width / ROOT_TAU)]);
    }
    this.offsets = new Float64Array(count);
    this.z = new Float64Array(columns);
    this.order = new Int32Array(columns);
  }

  /** Prepares for any number of rows that give these columns. */
  factorize(given: readonly number[], rest: readonly number[]): void {
    const { order, lowers, pivots, offsets } = this;
    const { columns } = this.mixture;
    const weights = allWeights(this.mixture);
    order.set(given);
    order.set(rest, given.length);
    this.known = given.length;
    this.matrices.forEach((matrix, m) => {
      factorize(matrix, columns, positivePivot, given.length, lowers[m], order);
    });
    for (let m = 0; m < weights.length; m++) {
      const lower = this.lowerOf(m);
      offsets[m] = Math.log(weights[m]);
      for (let i = 0; i < given.length; i++) {
        const at = m * columns + given[i];
        if (lower) pivots[at] = lower[i * columns + i];
        offsets[m] -= Math.log(pivots[at]);
      }
    }
  }

  /** Sets `weights` and `means` for the row that begins at `values[start]`. */
  condition(values: Float64Array, start: number): void {
    const { weights, offsets } = this;
    const count = weights.length;
    let least = Infinity;
    for (let m = 0; m < count; m++) {
      const squared = m < this.mixture.count ? this.regress(m, values, start) : 0;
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
    for (let m = 0; m < count; m++) {
      weights[m] = Math.exp(weights[m] - peak);
      sum += weights[m];
    }
    for (let m = 0; m < count; m++) weights[m] /= sum;
  }

  /** Each C·Cᵀ of a full or tied mixture. Unlike Σ_rest − B·Bᵀ, it cannot round to indefinite. */
  denseCovariances(): Float64Array {
    const { order, known } = this;
    const columns = order.length;
    const covariances = this.matrices.map((matrix, m) => {
      factorize(matrix, columns, positivePivot, columns, this.lowers[m], order);
      const rowOfC = (i: number): Float64Array =>
        rowOf(this.lowers[m], known + i, columns).subarray(known);
      const covariance = symmetric(columns - known, (i, j) => {
        const other = rowOfC(j);
        return rowOfC(i).reduce((sum, entry, k) => sum + entry * other[k], 0);
      });
      makeDefinite(covariance, columns - known);
      return covariance;
    });
    return concatenate(covariances);
  }

  private lowerOf(m: number): Float64Array | undefined {
    const { lowers } = this;
    return lowers.length > 0 && m < this.mixture.count ? lowers[m % lowers.length] : undefined;
  }

  /** One forward substitution finds z, and goes on to the component's mean. Returns ‖z‖². */
  private regress(m: number, values: Float64Array, start: number): number {
    const { order, known, pivots, means, z } = this;
    const { columns, means: centers } = this.mixture;
    const lower = this.lowerOf(m);
    let squared = 0;
    for (let i = 0; i < columns; i++) {
      const at = m * columns + order[i];
      const end = Math.min(i, known);
      let shift = 0;
      if (lower) for (let k = 0; k < end; k++) shift += lower[i * columns + k] * z[k];
      if (i < known) {
        z[i] = (values[start + order[i]] - centers[at] - shift) / pivots[at];
        squared += z[i] * z[i];
      } else {
        means[at] = centers[at] + shift;
      }
    }
    return squared;
  }
}
