import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * N×4, each row's log-sum-exp in two parts: its largest log density, and its weight over the sum of
 * the densities relative to that. Then, times its weight, its log-likelihood and that largest.
 */
export function computeEvidence(
  this: Thread<'count'>,
  basis: number[][][],
  weights: number[],
): Lanes {
  const { x: place, y: four } = this.thread;
  let peak = basis[four][0][place];
  let sum = 1;
  for (let m = 1; m < this.constants.count; m++) {
    const logDensity = basis[four][m][place];
    const ratio = Math.exp(-Math.abs(logDensity - peak));
    sum = logDensity > peak ? sum * ratio + 1 : sum + ratio;
    peak = Math.max(peak, logDensity);
  }
  const weight = weights[4 * four + place];
  return [peak, weight / sum, weight * (peak + Math.log(sum)), weight * peak];
}
