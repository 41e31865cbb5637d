import type { Thread } from '../../../core/kernel.js';

/** COMPUTE-COVARIANCE, runs × D × M: the diagonal blocks of PᵀV. */
export function computeCovariance(
  this: Thread<'run' | 'columns'>,
  apriori: number[][],
  variance: number[][],
): number {
  const { run, columns } = this.constants;
  const { x: m, y: n } = this.thread;
  let sum = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    sum += apriori[row][m] * variance[row][m * columns + n];
  }
  return sum;
}
