import type { Lanes, Thread } from '../../../core/kernel.js';

/** Tokens × 4: each one's log-likelihood, slope and curvature, times its pair's weight, and a 0. */
export function tokenEvidence(
  this: Thread,
  sums: number[][],
  pairOf: number[],
  pairs: number[][],
): Lanes {
  const token = this.thread.y;
  const pair = pairOf[token];
  // Past the last pair's end, tokens are padding.
  const weight = token < pairs[pair][1] + pairs[pair][3] ? pairs[pair][4] : 0;
  return [weight * Math.log(sums[token][0]), weight * sums[token][2], weight * sums[token][3], 0];
}
