import type { Thread } from '../../../core/kernel.js';

/** Each cell's share of its token, times its pair's weight. */
export function cellPosteriors(
  this: Thread<'nulls' | 'page'>,
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  sums: number[][],
  tension: number,
  nullPrior: number,
): number {
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const m = pairs[pair][3];
  const within = cell - pairs[pair][0];
  const row = Math.floor((within + 0.5) / m);
  const j = within - row * m;
  const i = row + 1 - this.constants.nulls;
  const token = pairs[pair][1] + j;
  const distance = Math.abs(i / pairs[pair][2] - (j + 1) / m);
  const prior = i > 0 ? sums[token][1] * Math.exp(-tension * distance) : nullPrior;
  return pairs[pair][4] * ((prior * scores[cell]) / sums[token][0]);
}
