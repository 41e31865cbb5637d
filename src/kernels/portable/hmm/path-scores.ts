import type { Thread } from '../../../core/kernel.js';

/**
 * The weight of all paths through each cell. The empty word can follow any position, so its cell
 * sums over them.
 */
export function pathScores(
  this: Thread<'nulls' | 'longest' | 'page'>,
  lattice: number[][],
  pairOf: number[],
  pairs: number[][],
): number {
  const LINKED = 1;
  const UNLINKED = 2;
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const firstCell = pairs[pair][0];
  const n = pairs[pair][2];
  const down = pairs[pair][5];
  const rows = n + this.constants.nulls;
  const line = Math.floor((cell - firstCell + 0.5) / down);
  if (line - rows * Math.floor((line + 0.5) / rows) >= this.constants.nulls)
    return lattice[cell][LINKED];
  let sum = 0;
  for (let row = 0; row <= this.constants.longest; row++) {
    if (row >= rows) break;
    const below = down * row + cell;
    sum += lattice[below][UNLINKED];
  }
  return sum;
}
