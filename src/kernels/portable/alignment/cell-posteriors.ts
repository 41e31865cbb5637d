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
  const SUM = 0;
  const SCALE = 1;
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const firstCell = pairs[pair][0];
  const firstToken = pairs[pair][1];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const weight = pairs[pair][4];
  const within = cell - firstCell;
  const row = Math.floor((within + 0.5) / m);
  const j = within - row * m;
  const i = row + 1 - this.constants.nulls;
  const token = firstToken + j;
  const distance = Math.abs(i / n - (j + 1) / m);
  const prior = i > 0 ? sums[token][SCALE] * Math.exp(-tension * distance) : nullPrior;
  return weight * ((prior * scores[cell]) / sums[token][SUM]);
}
