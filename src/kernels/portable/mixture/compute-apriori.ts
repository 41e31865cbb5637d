import type { Lanes, Thread } from '../../../core/kernel.js';

/** COMPUTE-APRIORI, N×M: the responsibilities P, each row's times its weight. */
export function computeApriori(this: Thread, basis: number[][][], evidence: number[][]): Lanes {
  const row = this.thread.y;
  const four = Math.floor(0.25 * row);
  const place = row - 4 * four;
  const m = 4 * this.thread.x;
  const peak = evidence[row][0];
  const share = evidence[row][1];
  return [
    share * Math.exp(basis[four][m][place] - peak),
    share * Math.exp(basis[four][m + 1][place] - peak),
    share * Math.exp(basis[four][m + 2][place] - peak),
    share * Math.exp(basis[four][m + 3][place] - peak),
  ];
}
