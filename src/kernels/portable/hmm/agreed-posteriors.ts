import type { Thread } from '../../../core/kernel.js';

/**
 * The product of each cell's posteriors in the two directions, times its pair's weight. A cell of an
 * empty word has only one posterior.
 */
export function agreedPosteriors(
  this: Thread<'nulls' | 'page'>,
  scores: number[],
  sums: number[][],
  oppositeScores: number[],
  oppositeSums: number[][],
  pairOf: number[],
  pairs: number[][],
  oppositePairs: number[][],
): number {
  const { nulls } = this.constants;
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const within = cell - pairs[pair][0] + nulls;
  const row = Math.floor((within + 0.5) / pairs[pair][5]);
  const i = row - nulls;
  const j = within - row * pairs[pair][5] - nulls;
  const token = pairs[pair][1] + j;
  const oppositeToken = oppositePairs[pair][1] + i;
  let agreed = Math.max(i, j) < 0 ? 0 : pairs[pair][4];
  if (j >= 0) agreed *= scores[cell] / sums[token][0];
  if (i >= 0) agreed *= oppositeScores[cell] / oppositeSums[oppositeToken][0];
  return agreed;
}
