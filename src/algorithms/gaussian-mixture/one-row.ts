import { indexOfLargest } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import { Completion } from '../../cpu/plain/completion.js';
import { denseDistances } from '../../cpu/wasm/one-row.js';

// A pass spends longer preparing for one row than computing it, so one row has loops of its own.

/** Where the passes cut a squared distance off, since infinities would become NaN. */
const FARTHEST = 1e200;

/** ‖W(x − μ)‖² for component m. */
function squaredDistance(row: ArrayLike<number>, gaussians: Gaussians, m: number): number {
  const { columns, dense, means, factors } = gaussians;
  const first = m * columns;
  let sum = 0;
  for (let j = 0; j < columns; j++) {
    let z = 0;
    if (dense) {
      const start = (first + j) * columns;
      for (let d = 0; d <= j; d++) z += (row[d] - means[first + d]) * factors[start + d];
    } else {
      z = (row[j] - means[first + j]) * factors[first + j];
    }
    sum += z * z;
  }
  return sum;
}

/** log(α·N(x)) for each component, over the observed cells. */
function observedJoints(row: number[], gaussians: Gaussians): number[] {
  const completion = new Completion(gaussians);
  completion.load(new Float64Array(row), 0);
  return Array.from(gaussians.offsets, (offset, m) => {
    const logRatio = completion.complete(m);
    const distance = squaredDistance(completion.row, gaussians, m);
    return offset + logRatio - 0.5 * (distance < FARTHEST ? distance : FARTHEST);
  });
}

/** The same for any row. */
function logJoints(row: number[], gaussians: Gaussians): number[] {
  if (row.some(Number.isNaN)) return observedJoints(row, gaussians);
  const { count, dense, offsets } = gaussians;
  const distances = dense ? denseDistances(row, gaussians) : undefined;
  const joints = new Array<number>(count);
  for (let m = 0; m < count; m++) {
    const distance = distances ? distances[m] : squaredDistance(row, gaussians, m);
    joints[m] = offsets[m] - 0.5 * (distance < FARTHEST ? distance : FARTHEST);
  }
  return joints;
}

/** The likeliest component, the first of equals. */
export function likeliestOfRow(row: number[], gaussians: Gaussians): number {
  return indexOfLargest(logJoints(row, gaussians));
}

/** The logarithm of the mixture's density, summed relative to its largest term. */
export function logDensityOfRow(row: number[], gaussians: Gaussians): number {
  const joints = logJoints(row, gaussians);
  const peak = joints[indexOfLargest(joints)];
  let total = 0;
  for (let m = 0; m < joints.length; m++) total += Math.exp(joints[m] - peak);
  return peak + Math.log(total);
}
