import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * Writes four lanes for each generated token: the sum of its scores under the prior, the scale that
 * normalizes that prior, and the slope and curvature of the expected log-likelihood by tension. The
 * fields of `pairs` are listed in the aligner's device/batch.ts.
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
  const firstCell = pairs[pair][0];
  const firstToken = pairs[pair][1];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const down = pairs[pair][5];
  const across = pairs[pair][6];
  const j = Math.min(this.thread.y - firstToken, m - 1);
  const first = firstCell + j * across;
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
