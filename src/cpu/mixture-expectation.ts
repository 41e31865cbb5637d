import { indexOfLargest, rowOf } from '../core/arrays.js';
import type { Block, Gaussians, Likelihoods } from '../core/passes.js';

/** Squared distances stop here: infinities would become NaN further on. */
const FARTHEST = 1e200;

/** Below e⁻⁶⁰ of the likeliest component's density, a responsibility counts as 0. */
const NEGLIGIBLE = -60;

/** Fills column `m` of the basis. Four rows at a time share each read of the parameters. */
function addComponent(basis: Float64Array, block: Block, gaussians: Gaussians, m: number): void {
  const { rows, columns, values } = block;
  const { count, dense } = gaussians;
  const mean = rowOf(gaussians.means, m, columns);
  const factor = rowOf(gaussians.factors, m, dense ? columns * columns : columns);
  const offset = gaussians.offsets[m];
  for (let i = 0; i < rows; i += 4) {
    // Past the last row, the spare lanes repeat it.
    const i1 = Math.min(i + 1, rows - 1);
    const i2 = Math.min(i + 2, rows - 1);
    const i3 = Math.min(i + 3, rows - 1);
    let distance0 = 0;
    let distance1 = 0;
    let distance2 = 0;
    let distance3 = 0;
    for (let j = 0; j < columns; j++) {
      const diagonal = factor[dense ? j * columns + j : j];
      let z0 = (values[i * columns + j] - mean[j]) * diagonal;
      let z1 = (values[i1 * columns + j] - mean[j]) * diagonal;
      let z2 = (values[i2 * columns + j] - mean[j]) * diagonal;
      let z3 = (values[i3 * columns + j] - mean[j]) * diagonal;
      for (let d = 0; dense && d < j; d++) {
        const entry = factor[j * columns + d];
        z0 += (values[i * columns + d] - mean[d]) * entry;
        z1 += (values[i1 * columns + d] - mean[d]) * entry;
        z2 += (values[i2 * columns + d] - mean[d]) * entry;
        z3 += (values[i3 * columns + d] - mean[d]) * entry;
      }
      distance0 += z0 * z0;
      distance1 += z1 * z1;
      distance2 += z2 * z2;
      distance3 += z3 * z3;
    }
    basis[i * count + m] = offset - 0.5 * Math.min(distance0, FARTHEST);
    basis[i1 * count + m] = offset - 0.5 * Math.min(distance1, FARTHEST);
    basis[i2 * count + m] = offset - 0.5 * Math.min(distance2, FARTHEST);
    basis[i3 * count + m] = offset - 0.5 * Math.min(distance3, FARTHEST);
  }
}

/** N×M: log(α·N(x)). */
function computeBasis(block: Block, gaussians: Gaussians): Float64Array {
  const basis = new Float64Array(block.rows * gaussians.count);
  for (let m = 0; m < gaussians.count; m++) addComponent(basis, block, gaussians, m);
  return basis;
}

export interface Expectation extends Likelihoods {
  /** N×M. */
  readonly responsibilities: Float64Array;
  readonly logDensities: Float64Array;
}

export function expectation(block: Block, gaussians: Gaussians): Expectation {
  const { count } = gaussians;
  const cells = computeBasis(block, gaussians);
  const densities = new Float64Array(block.rows);
  let logLikelihood = 0;
  let classified = 0;
  for (let i = 0; i < block.rows; i++) {
    const start = i * count;
    const end = start + count;
    let peak = cells[start];
    for (let at = start + 1; at < end; at++) if (cells[at] > peak) peak = cells[at];
    let sum = 0;
    for (let at = start; at < end; at++) {
      const relative = cells[at] - peak;
      cells[at] = relative > NEGLIGIBLE ? Math.exp(relative) : 0;
      sum += cells[at];
    }
    const share = 1 / sum;
    for (let at = start; at < end; at++) cells[at] *= share;
    densities[i] = peak + Math.log(sum);
    logLikelihood += block.weights[i] * densities[i];
    classified += block.weights[i] * peak;
  }
  return {
    responsibilities: cells,
    logDensities: densities,
    logLikelihood: Float64Array.of(logLikelihood),
    classified: Float64Array.of(classified),
  };
}

export function responsibilities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).responsibilities;
}

export function logDensities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).logDensities;
}

export function likelihoods(block: Block, gaussians: Gaussians): Likelihoods {
  const { logLikelihood, classified } = expectation(block, gaussians);
  return { logLikelihood, classified };
}

export function likeliestLabels(block: Block, gaussians: Gaussians): Float64Array {
  const basis = computeBasis(block, gaussians);
  return block.weights.map((_, i) => indexOfLargest(rowOf(basis, i, gaussians.count)));
}
