import type { Block, CenterSums, ShiftJob } from '../../core/jobs.js';
import { expOfNegative, expTable } from './exp.js';

/** In squared bandwidths: where a Gaussian weight falls out of float32, and so is 0 on GPUs too. */
const GAUSSIAN_REACH = 174;

export function shiftSums({ rows, columns, values, weights }: Block, job: ShiftJob): CenterSums {
  const { count, centers, flat } = job;
  const squaredBandwidth = job.bandwidth ** 2;
  const reach = squaredBandwidth * (flat ? 1 : GAUSSIAN_REACH);
  const decay = -0.5 / squaredBandwidth;
  const table = expTable();
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  for (let k = 0, point = 0; k < count; k++, point += columns) {
    let sum = 0;
    for (let i = 0, row = 0; i < rows; i++, row += columns) {
      let distance = 0;
      for (let d = 0; d < columns; d++) {
        const gap = values[(row + d) | 0] - centers[(point + d) | 0];
        distance += gap * gap;
      }
      if (distance > reach) continue;
      const p = flat ? weights[i] : weights[i] * expOfNegative(decay * distance, table);
      sum += p;
      for (let d = 0; d < columns; d++) {
        deviation[(point + d) | 0] += p * (values[(row + d) | 0] - centers[(point + d) | 0]);
      }
    }
    weight[k] = sum;
  }
  return { weight, deviation };
}
