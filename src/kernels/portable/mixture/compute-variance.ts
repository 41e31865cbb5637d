import type { Thread } from '../../../core/kernel.js';

/** COMPUTE-VARIANCE, N×MD: V[i, m·D + n] = (x_in − μ_mn)², about the new means. */
export function computeVariance(
  this: Thread<'columns'>,
  data: number[][],
  anchors: number[][],
  alphaSums: number[],
  meanSums: number[][],
): number {
  const { columns } = this.constants;
  const cell = this.thread.x;
  // Without the half, the quotient can come out one too low.
  const m = Math.floor((cell + 0.5) / columns);
  const n = cell - m * columns;
  const meanShift = meanSums[n][m] / Math.max(alphaSums[m], 1e-30);
  const deviation = data[this.thread.y][n] - anchors[n][m] - meanShift;
  return deviation * deviation;
}
