import type { Gaussians } from '../../core/jobs.js';
import { factorize, positivePivot } from '../../core/triangular.js';

const LOG_ROOT_TAU = Math.log(2 * Math.PI) / 2;

/**
 * Ghahramani and Jordan, "Supervised learning from incomplete data via an EM approach" (1994): what
 * each component expects of one row's gaps. With the precision Λ = WᵀW, δ = x − μ, the gaps g and
 * the observed cells o,
 *
 *   E[δ_g] = −Λ_gg⁻¹·Λ_go·δ_o      Cov[δ_g] = Λ_gg⁻¹      p(x_o) = p(x_o, E[x_g]) / p(E[x_g] | x_o)
 *
 * Only Λ_gg is factorised, so a row with few gaps costs little, whatever their pattern.
 */
export class Completion {
  /** The row, as the last `complete` filled it. */
  readonly row: Float64Array;
  private readonly gaps: Int32Array;
  private size = 0;
  private readonly precision: Float64Array;
  private readonly lower: Float64Array;
  private readonly vector: Float64Array;

  constructor(private readonly gaussians: Gaussians) {
    const { columns, dense } = gaussians;
    this.row = new Float64Array(columns);
    this.gaps = new Int32Array(columns);
    this.vector = new Float64Array(columns);
    this.precision = new Float64Array(dense ? columns ** 2 : 0);
    this.lower = new Float64Array(this.precision.length);
  }

  /** Takes row i of `values`. */
  load(values: Float64Array, i: number): void {
    const { row, gaps } = this;
    this.size = 0;
    for (let d = 0; d < row.length; d++) {
      row[d] = values[i * row.length + d];
      if (Number.isNaN(row[d])) gaps[this.size++] = d;
    }
  }

  /** Fills the gaps as component m expects. Returns the observed cells' log density less the whole row's. */
  complete(m: number): number {
    const { row, gaps, size, lower, vector } = this;
    const { count, columns, dense, means, factors, gapOffsets, lastGapOffset = 0 } = this.gaussians;
    for (let g = 0; g < size; g++) row[gaps[g]] = means[m * columns + gaps[g]];
    if (dense && size > 0) this.regress(m);
    let logRatio = m === count - 1 ? size * lastGapOffset : 0;
    for (let g = 0; g < size; g++) {
      const pivot = dense ? lower[g * size + g] : factors[m * columns + gaps[g]];
      logRatio += LOG_ROOT_TAU - Math.log(pivot) + (gapOffsets ? gapOffsets[gaps[g]] : 0);
      if (dense) row[gaps[g]] -= vector[g];
    }
    return logRatio;
  }

  /** After `complete(m)`, adds p·Cov[δ_g] to the lower triangle of that component's scatter. */
  addCovariance(scatter: Float64Array, m: number, p: number): void {
    const { gaps, size, vector } = this;
    const { columns, dense, factors } = this.gaussians;
    for (let a = 0; a < size; a++) {
      const own = m * columns + gaps[a];
      if (!dense) {
        scatter[own] += p / factors[own] ** 2;
        continue;
      }
      for (let b = 0; b < size; b++) vector[b] = a === b ? p : 0;
      this.solve();
      for (let b = 0; b <= a; b++) scatter[own * columns + gaps[b]] += vector[b];
    }
  }

  /** Factorises Λ_gg, and leaves Λ_gg⁻¹·Λ_go·δ_o in `vector`. */
  private regress(m: number): void {
    const { row, gaps, size, precision, vector } = this;
    const { columns, means, factors, numeric = columns } = this.gaussians;
    for (let at = 0; at < size * size; at++) precision[at] = 0;
    for (let a = 0; a < size; a++) vector[a] = 0;
    for (let j = gaps[0], first = m * columns; j < numeric; j++) {
      const start = (first + j) * columns;
      let z = 0;
      for (let d = 0; d <= j; d++) z += factors[start + d] * (row[d] - means[first + d]);
      for (let a = 0; a < size && gaps[a] <= j; a++) {
        const entry = factors[start + gaps[a]];
        vector[a] += entry * z;
        for (let b = 0; b <= a; b++) precision[a * size + b] += entry * factors[start + gaps[b]];
      }
    }
    factorize(precision, size, positivePivot, size, this.lower);
    this.solve();
  }

  /** Multiplies `vector` by Λ_gg⁻¹. */
  private solve(): void {
    const { size, lower, vector } = this;
    for (let a = 0; a < size; a++) {
      for (let b = 0; b < a; b++) vector[a] -= lower[a * size + b] * vector[b];
      vector[a] /= lower[a * size + a];
    }
    for (let a = size - 1; a >= 0; a--) {
      for (let b = a + 1; b < size; b++) vector[a] -= lower[b * size + a] * vector[b];
      vector[a] /= lower[a * size + a];
    }
  }
}
