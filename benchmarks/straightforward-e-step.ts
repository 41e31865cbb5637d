import type { Thread } from '../src/core/kernel.js';

/** The diagonal model's E-step as the formula reads: each cell's thread sums its token's whole column. */
export function straightforwardEStep(
  this: Thread<'page' | 'longest'>,
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  tension: number,
  nullPrior: number,
): number {
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const row = Math.floor((cell - pairs[pair][0] + 0.5) / m);
  const first = cell - row * m;
  const place = (first - pairs[pair][0] + 1) / m;
  let total = 0;
  let real = 0;
  for (let i = 1; i <= this.constants.longest; i++) {
    if (i > n) break;
    const falloff = Math.exp(-tension * Math.abs(i / n - place));
    total += falloff;
    real += falloff * scores[first + i * m];
  }
  const scale = (1 - nullPrior) / total;
  const prior = row > 0 ? scale * Math.exp(-tension * Math.abs(row / n - place)) : nullPrior;
  return (prior * scores[cell]) / (scale * real + nullPrior * scores[first]);
}
