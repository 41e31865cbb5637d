import type { Block, CenterSums, ShiftJob } from '../../core/jobs.js';
import { distances } from './centers.js';
import { CenterSummer } from './moments.js';

/** In squared bandwidths: where a Gaussian weight falls out of float32, and so is 0 on GPUs too. */
const GAUSSIAN_REACH = 174;

/** A row at a squared distance d² has the weight e^(decay·d²), or 0 if d² is past `reach`. */
export function kernelOf({ bandwidth, flat }: ShiftJob): { reach: number; decay: number } {
  const square = bandwidth ** 2;
  if (flat) return { reach: square, decay: 0 };
  return { reach: square * GAUSSIAN_REACH, decay: Math.max(-0.5 / square, -Number.MAX_VALUE) };
}

export function shiftSums(block: Block, job: ShiftJob): CenterSums {
  const { reach, decay } = kernelOf(job);
  const matrix = distances(block, job);
  const summer = new CenterSummer(block, job.centers);
  for (let i = 0, at = 0; i < block.rows; i++) {
    for (let k = 0; k < job.count; k++, at++) {
      if (matrix[at] <= reach) summer.add(i, k, block.weights[i] * Math.exp(decay * matrix[at]));
    }
  }
  return summer.sums;
}
