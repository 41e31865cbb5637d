import type { Gaussians } from '../../core/jobs.js';

// A pass spends longer preparing for one row than computing it, so one row has loops of its own.

/** Where the passes cut a squared distance off, since infinities would become NaN. */
const FARTHEST = 1e200;

/** ‖W(x − μ)‖² for component m, W being diagonal. */
function diagonalDistance(
  row: number[],
  { columns, means, factors }: Gaussians,
  m: number,
): number {
  let sum = 0;
  for (let d = 0, at = m * columns; d < columns; d++, at++) {
    const z = (row[d] - means[at]) * factors[at];
    sum += z * z;
  }
  return sum;
}

/**
 * The same for a lower triangular W, or some part of it that is already past `limit`. Four rows of
 * W go together: they share each difference, and their sums do not wait for each other.
 */
function denseDistance(
  row: number[],
  { columns, means, factors }: Gaussians,
  m: number,
  limit: number,
): number {
  const first = m * columns;
  let sum = 0;
  let j = 0;
  for (; j < columns % 4; j++) {
    let z = 0;
    for (let d = 0; d <= j; d++)
      z += (row[d] - means[first + d]) * factors[(first + j) * columns + d];
    sum += z * z;
  }
  for (; j < columns && sum <= limit; j += 4) {
    let z0 = 0;
    let z1 = 0;
    let z2 = 0;
    let z3 = 0;
    // `| 0` spares overflow checks.
    for (let d = 0, at = (first + j) * columns; d < j + 4; d++, at++) {
      const gap = row[d] - means[(first + d) | 0];
      z0 += gap * factors[at];
      z1 += gap * factors[(at + columns) | 0];
      z2 += gap * factors[(at + columns + columns) | 0];
      z3 += gap * factors[(at + columns + columns + columns) | 0];
    }
    sum += z0 * z0 + z1 * z1 + z2 * z2 + z3 * z3;
  }
  return sum;
}

/** log(α·N(x)) for component m. Where that is below `floor`, so is the result, which is then rough. */
function logJoint(row: number[], gaussians: Gaussians, m: number, floor: number): number {
  const offset = gaussians.offsets[m];
  const distance = gaussians.dense
    ? denseDistance(row, gaussians, m, 2 * (offset - floor))
    : diagonalDistance(row, gaussians, m);
  return offset - 0.5 * (distance < FARTHEST ? distance : FARTHEST);
}

/** The likeliest component, the first of equals. */
export function likeliestOfRow(row: number[], gaussians: Gaussians): number {
  let label = 0;
  let peak = -Infinity;
  for (let m = 0; m < gaussians.count; m++) {
    // The margin keeps rounding from raising a rough result above the peak.
    const joint = logJoint(row, gaussians, m, peak - 1);
    if (joint > peak) {
      peak = joint;
      label = m;
    }
  }
  return label;
}

/** The logarithm of the mixture's density, summed relative to the largest term so far. */
export function logDensityOfRow(row: number[], gaussians: Gaussians): number {
  const NEGLIGIBLE = 60;
  let peak = -Infinity;
  let total = 0;
  for (let m = 0; m < gaussians.count; m++) {
    const joint = logJoint(row, gaussians, m, peak - NEGLIGIBLE);
    if (joint > peak) {
      total = total * Math.exp(peak - joint) + 1;
      peak = joint;
    } else if (joint > -Infinity) {
      total += Math.exp(joint - peak);
    }
  }
  return peak + Math.log(total);
}
