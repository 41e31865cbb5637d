import type { Thread } from '../../src/core/kernel.js';

/** Each row's ‖x‖², from data stored column by column: neighbouring threads read neighbouring words. */
export function coalescedNorms(this: Thread<'columns'>, data: number[][]): number {
  let sum = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const x = data[d][this.thread.x];
    sum += x * x;
  }
  return sum;
}
