import type { Thread } from '../../../core/kernel.js';

/** ESTIMATE-ALPHA, runs × M: the column sums of P. Those of `figures` follow, which saves launches. */
export function estimateAlpha(
  this: Thread<'run'>,
  apriori: number[][],
  figures: number[][],
  width: number,
): number {
  const { run } = this.constants;
  const { x: column, y: part } = this.thread;
  let sum = 0;
  if (column < width) {
    for (let i = 0; i < run; i++) sum += apriori[part * run + i][column];
  } else {
    for (let j = 0; j < run; j++) sum += figures[part * run + j][column - width];
  }
  return sum;
}
