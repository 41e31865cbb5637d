import type { Block } from '../../core/jobs.js';
import type { NearestCenters } from './nearest.js';

// Pixels and points have so few columns that a loop over them costs more than its arithmetic. These
// loops are written out for three. With fewer, the spare lanes repeat the last column, times 0.

export function hasThreeColumnsAtMost(columns: number): boolean {
  return columns <= 3;
}

/** Each row's nearest centre, the first of equals, and its squared distance. */
export function nearestInThreeColumns(
  { rows, columns, values }: Block,
  centers: Float64Array,
): NearestCenters {
  const labels = new Float64Array(rows);
  const entries = new Float64Array(rows);
  const padded = new Float64Array((centers.length / columns) * 3);
  centers.forEach((value, at) => {
    padded[3 * Math.floor(at / columns) + (at % columns)] = value;
  });
  for (let i = 0, row = 0; i < rows; i++, row += columns) {
    const x = values[row];
    const y = columns > 1 ? values[row + 1] : 0;
    const z = columns > 2 ? values[row + 2] : 0;
    let least = Infinity;
    let label = 0;
    for (let k = 0, at = 0; at < padded.length; k = (k + 1) | 0, at = (at + 3) | 0) {
      const gapX = x - padded[at];
      const gapY = y - padded[(at + 1) | 0];
      const gapZ = z - padded[(at + 2) | 0];
      const distance = gapX * gapX + gapY * gapY + gapZ * gapZ;
      if (distance < least) {
        least = distance;
        label = k;
      }
    }
    labels[i] = label;
    entries[i] = least;
  }
  return { labels, entries };
}

/** ‖W(x − μ)‖² for each row, W being lower triangular. */
export function distancesInThreeColumns(
  { rows, columns, values }: Block,
  mean: Float64Array,
  factor: Float64Array,
  distances: Float64Array,
): void {
  const b = Math.min(1, columns - 1);
  const c = columns - 1;
  const meanX = mean[0];
  const meanY = mean[b];
  const meanZ = mean[c];
  const xx = factor[0];
  const yx = columns > 1 ? factor[columns] : 0;
  const yy = columns > 1 ? factor[columns + 1] : 0;
  const zx = columns > 2 ? factor[6] : 0;
  const zy = columns > 2 ? factor[7] : 0;
  const zz = columns > 2 ? factor[8] : 0;
  for (let i = 0, row = 0; i < rows; i++, row = (row + columns) | 0) {
    const x = values[row] - meanX;
    const y = values[(row + b) | 0] - meanY;
    const z = values[(row + c) | 0] - meanZ;
    const first = xx * x;
    const second = yx * x + yy * y;
    const third = zx * x + zy * y + zz * z;
    distances[i] = first * first + second * second + third * third;
  }
}

/** Writes Σpδ and the D×D Σpδδᵀ, for p = share · scale, and returns Σp. */
export function momentsInThreeColumns(
  { rows, columns, values }: Block,
  shares: Float64Array,
  scales: Float64Array,
  anchor: Float64Array,
  { deviation, scatter }: { deviation: Float64Array; scatter: Float64Array },
): number {
  const b = Math.min(1, columns - 1);
  const c = columns - 1;
  const anchorX = anchor[0];
  const anchorY = anchor[b];
  const anchorZ = anchor[c];
  let weight = 0;
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  let xx = 0;
  let yx = 0;
  let yy = 0;
  let zx = 0;
  let zy = 0;
  let zz = 0;
  for (let i = 0, row = 0; i < rows; i++, row = (row + columns) | 0) {
    const p = shares[i] * scales[i];
    const x = values[row] - anchorX;
    const y = values[(row + b) | 0] - anchorY;
    const z = values[(row + c) | 0] - anchorZ;
    weight += p;
    sumX += p * x;
    xx += p * x * x;
    sumY += p * y;
    yx += p * y * x;
    yy += p * y * y;
    sumZ += p * z;
    zx += p * z * x;
    zy += p * z * y;
    zz += p * z * z;
  }
  const sums = [sumX, sumY, sumZ];
  const products = [xx, yx, zx, yx, yy, zy, zx, zy, zz];
  for (let j = 0; j < columns; j++) {
    deviation[j] = sums[j];
    for (let d = 0; d < columns; d++) scatter[j * columns + d] = products[3 * j + d];
  }
  return weight;
}
