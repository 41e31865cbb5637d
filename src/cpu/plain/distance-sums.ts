import type { DistanceSumsJob } from '../../core/jobs.js';
import { distanceOf } from '../../data/sphere.js';

/** Each row's weighted sum, from an N×K matrix of what the passes measure. */
export function sumsOfDistances(matrix: Float64Array, job: DistanceSumsJob): Float64Array {
  const { count, weights, metric, sphere } = job;
  const sums = new Float64Array(matrix.length / count);
  for (let row = 0, at = 0; row < sums.length; row++) {
    for (let k = 0; k < count; k++, at++) {
      sums[row] += weights[k] * (metric?.manhattan ? matrix[at] : distanceOf(matrix[at], sphere));
    }
  }
  return sums;
}
