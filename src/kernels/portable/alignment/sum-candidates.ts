import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * Tokens × 4, from each generated token's column of scores: their sum under the prior, the scale of
 * the real words' prior, and the slope and curvature of the expected log-likelihood by tension.
 * `pairs` is as device-batch.ts describes it.
 */
export function sumCandidates(
  this: Thread<'nulls' | 'diagonal' | 'longest'>,
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  tension: number,
  nullPrior: number,
): Lanes {
  const { nulls, diagonal } = this.constants;
  const pair = pairOf[this.thread.y];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const j = Math.min(this.thread.y - pairs[pair][1], m - 1);
  const first = pairs[pair][0] + j * pairs[pair][6];
  const down = pairs[pair][5];
  let real = 0;
  let observed = 0;
  let total = 0;
  let moment = 0;
  let square = 0;
  for (let i = 0; i < this.constants.longest; i++) {
    if (i >= n) break;
    const distance = Math.abs((i + 1) / n - (j + 1) / m);
    const prior = Math.exp(-tension * distance);
    const score = prior * scores[first + (i + nulls) * down];
    real += score;
    observed += score * distance;
    total += prior;
    moment += prior * distance;
    square += prior * distance * distance;
  }
  const scale = diagonal === 1 ? (1 - nullPrior) / total : 1;
  const sum = Math.max(scale * real + nullPrior * scores[first], 1e-37);
  const share = (scale * real) / sum;
  const mean = moment / total;
  return [
    sum,
    scale,
    share * mean - (scale * observed) / sum,
    share * (square / total - mean * mean),
  ];
}
