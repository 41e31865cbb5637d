import type { Lanes, Thread } from '../../../core/kernel.js';

/** One stage of a reduction: the column sums of each `fanIn` rows. */
export function sumRows(this: Thread<'fanIn'>, matrix: number[][], rows: number): Lanes {
  const column = 4 * this.thread.x;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let i = 0; i < this.constants.fanIn; i++) {
    // With a branch in place of this mask, each read would wait for the one before it.
    const wanted = this.thread.y * this.constants.fanIn + i;
    const row = Math.min(wanted, rows - 1);
    const mask = wanted < rows ? 1 : 0;
    sum0 += mask * matrix[row][column];
    sum1 += mask * matrix[row][column + 1];
    sum2 += mask * matrix[row][column + 2];
    sum3 += mask * matrix[row][column + 3];
  }
  return [sum0, sum1, sum2, sum3];
}
