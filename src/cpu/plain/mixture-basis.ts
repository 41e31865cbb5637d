import { rowOf } from '../../core/arrays.js';
import type { Block, Gaussians } from '../../core/jobs.js';
import { distancesInThreeColumns, hasThreeColumnsAtMost } from './three-columns.js';

// Both loops take four rows at a time, which share each read of the parameters and whose sums do not
// wait for each other. Past the last row, the spare lanes repeat it. `| 0` spares overflow checks.

/** ‖W(x − μ)‖² for each row, W being diagonal. */
function diagonalDistances(
  { rows, columns, values }: Block,
  mean: Float64Array,
  factor: Float64Array,
  distances: Float64Array,
): void {
  for (let i = 0; i < rows; i += 4) {
    const row0 = i * columns;
    const row1 = Math.min(i + 1, rows - 1) * columns;
    const row2 = Math.min(i + 2, rows - 1) * columns;
    const row3 = Math.min(i + 3, rows - 1) * columns;
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    for (let d = 0; d < columns; d++) {
      const center = mean[d];
      const scale = factor[d];
      const z0 = (values[(row0 + d) | 0] - center) * scale;
      const z1 = (values[(row1 + d) | 0] - center) * scale;
      const z2 = (values[(row2 + d) | 0] - center) * scale;
      const z3 = (values[(row3 + d) | 0] - center) * scale;
      sum0 += z0 * z0;
      sum1 += z1 * z1;
      sum2 += z2 * z2;
      sum3 += z3 * z3;
    }
    distances[i] = sum0;
    distances[i + 1] = sum1;
    distances[i + 2] = sum2;
    distances[i + 3] = sum3;
  }
}

/** ‖W(x − μ)‖² for each row, W being lower triangular. */
function denseDistances(
  { rows, columns, values }: Block,
  mean: Float64Array,
  factor: Float64Array,
  distances: Float64Array,
): void {
  for (let i = 0; i < rows; i += 4) {
    const row0 = i * columns;
    const row1 = Math.min(i + 1, rows - 1) * columns;
    const row2 = Math.min(i + 2, rows - 1) * columns;
    const row3 = Math.min(i + 3, rows - 1) * columns;
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    for (let j = 0, start = 0; j < columns; j++, start += columns) {
      let z0 = 0;
      let z1 = 0;
      let z2 = 0;
      let z3 = 0;
      for (let d = 0; d <= j; d++) {
        const center = mean[d];
        const entry = factor[(start + d) | 0];
        z0 += (values[(row0 + d) | 0] - center) * entry;
        z1 += (values[(row1 + d) | 0] - center) * entry;
        z2 += (values[(row2 + d) | 0] - center) * entry;
        z3 += (values[(row3 + d) | 0] - center) * entry;
      }
      sum0 += z0 * z0;
      sum1 += z1 * z1;
      sum2 += z2 * z2;
      sum3 += z3 * z3;
    }
    distances[i] = sum0;
    distances[i + 1] = sum1;
    distances[i + 2] = sum2;
    distances[i + 3] = sum3;
  }
}

/** Log densities, and each row's likeliest component, the first of equals. */
export interface LogDensities {
  /** M×N: log(α·N(x)). */
  readonly cells: Float64Array;
  readonly peaks: Float64Array;
  readonly labels: Float64Array;
}

function addComponent(
  basis: LogDensities,
  m: number,
  offset: number,
  distances: Float64Array,
): void {
  // Infinities would become NaN further on.
  const FARTHEST = 1e200;
  const { peaks, labels } = basis;
  const cells = rowOf(basis.cells, m, peaks.length);
  for (let i = 0; i < cells.length; i++) {
    const cell = offset - 0.5 * (distances[i] < FARTHEST ? distances[i] : FARTHEST);
    cells[i] = cell;
    if (cell > peaks[i]) {
      peaks[i] = cell;
      labels[i] = m;
    }
  }
}

export function computeBasis(block: Block, gaussians: Gaussians): LogDensities {
  const { rows, columns } = block;
  const { count, dense, means, factors, offsets } = gaussians;
  const basis = {
    cells: new Float64Array(count * rows),
    peaks: new Float64Array(rows).fill(-Infinity),
    labels: new Float64Array(rows),
  };
  const distances = new Float64Array(rows + 3);
  const triangular = hasThreeColumnsAtMost(columns) ? distancesInThreeColumns : denseDistances;
  const measure = dense ? triangular : diagonalDistances;
  for (let m = 0; m < count; m++) {
    measure(block, rowOf(means, m, columns), rowOf(factors, m, factors.length / count), distances);
    addComponent(basis, m, offsets[m], distances);
  }
  return basis;
}
