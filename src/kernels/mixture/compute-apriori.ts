import type { Lanes, Thread } from '../../core/kernel.js';

/** COMPUTE-APRIORI, N×M: the responsibilities P, each row's times its weight. */
export function computeApriori(this: Thread, basis: number[][], evidence: number[][]): Lanes {
  const row = this.thread.y;
  const m = 4 * this.thread.x;
  const peak = evidence[row][0];
  const share = evidence[row][1];
  return [
    share * Math.exp(basis[row][m] - peak),
    share * Math.exp(basis[row][m + 1] - peak),
    share * Math.exp(basis[row][m + 2] - peak),
    share * Math.exp(basis[row][m + 3] - peak),
  ];
}
