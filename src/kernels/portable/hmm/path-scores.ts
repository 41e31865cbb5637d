import type { Thread } from '../../../core/kernel.js';

/** Each cell's weight of all the paths through it. The empty word's come after any position. */
export function pathScores(
  this: Thread<'nulls' | 'longest' | 'page'>,
  lattice: number[][],
  pairOf: number[],
  pairs: number[][],
): number {
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const rows = pairs[pair][2] + this.constants.nulls;
  const down = pairs[pair][5];
  const line = Math.floor((cell - pairs[pair][0] + 0.5) / down);
  if (line - rows * Math.floor((line + 0.5) / rows) >= this.constants.nulls)
    return lattice[cell][1];
  let sum = 0;
  for (let row = 0; row <= this.constants.longest; row++) {
    if (row >= rows) break;
    const below = down * row + cell;
    sum += lattice[below][2];
  }
  return sum;
}
