import type { Thread } from '../../core/kernel.js';

/** runs × pairs × M: Σp·z_a·z_b, over the output of `whitenRows` read as N×D×M. */
export function sumWhitenedProducts(
  this: Thread<'run'>,
  whitened: number[][][],
  apriori: number[][],
  pairs: number[][],
): number {
  const { run } = this.constants;
  const m = this.thread.x;
  const a = pairs[this.thread.y][0];
  const b = pairs[this.thread.y][1];
  let sum = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    sum += apriori[row][m] * whitened[row][a][m] * whitened[row][b][m];
  }
  return sum;
}
