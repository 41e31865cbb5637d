import type { Lanes, Thread } from '../../../core/kernel.js';

/** `sumProducts` for z in place of δ: the output of `whitenRows`, read as N×D×M. */
export function sumWhitenedProducts(
  this: Thread<'run'>,
  whitened: number[][][],
  apriori: number[][],
  squares: number[][],
): Lanes {
  const { run } = this.constants;
  const { x: m, y: square } = this.thread;
  const corner = [squares[square][0], squares[square][1], squares[square][2], squares[square][3]];
  const sums = [0, 0, 0, 0];
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const p = apriori[row][m];
    const a = [p * whitened[row][corner[0]][m], p * whitened[row][corner[1]][m]];
    const b = [whitened[row][corner[2]][m], whitened[row][corner[3]][m]];
    sums[0] += a[0] * b[0];
    sums[1] += a[0] * b[1];
    sums[2] += a[1] * b[0];
    sums[3] += a[1] * b[1];
  }
  return [sums[0], sums[1], sums[2], sums[3]];
}
