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
  const SUM = 0;
  const FIRST_TOKEN = 1;
  const { nulls } = this.constants;
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const firstCell = pairs[pair][0];
  const firstToken = pairs[pair][1];
  const weight = pairs[pair][4];
  const down = pairs[pair][5];
  const within = cell - firstCell + nulls;
  const row = Math.floor((within + 0.5) / down);
  const i = row - nulls;
  const j = within - row * down - nulls;
  const token = firstToken + j;
  const oppositeToken = oppositePairs[pair][FIRST_TOKEN] + i;
  let agreed = Math.max(i, j) < 0 ? 0 : weight;
  if (j >= 0) agreed *= scores[cell] / sums[token][SUM];
  if (i >= 0) agreed *= oppositeScores[cell] / oppositeSums[oppositeToken][SUM];
  return agreed;
}
