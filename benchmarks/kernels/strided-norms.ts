import type { Thread } from '../../src/core/kernel.js';

/** Each row's ‖x‖², from data stored row by row: neighbouring threads read a row apart. */
export function stridedNorms(this: Thread<'columns'>, data: number[][]): number {
  let sum = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const x = data[this.thread.x][d];
    sum += x * x;
  }
  return sum;
}
