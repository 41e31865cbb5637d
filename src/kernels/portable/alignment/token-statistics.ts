import type { Lanes, Thread } from '../../../core/kernel.js';

/** Each token's log-likelihood, slope and curvature, times the weight of its pair. */
export function tokenStatistics(
  this: Thread,
  sums: number[][],
  pairOf: number[],
  pairs: number[][],
): Lanes {
  const SUM = 0;
  const SLOPE = 2;
  const CURVATURE = 3;
  const token = this.thread.y;
  const pair = pairOf[token];
  const firstToken = pairs[pair][1];
  const m = pairs[pair][3];
  const weight = pairs[pair][4];
  // Past the last pair's end, tokens are padding.
  const share = token < firstToken + m ? weight : 0;
  return [
    share * Math.log(sums[token][SUM]),
    share * sums[token][SLOPE],
    share * sums[token][CURVATURE],
    0,
  ];
}
