import type { Thread } from '../../core/kernel.js';

/** ESTIMATE-ALPHA, runs × M: the column sums of P. */
export function estimateAlpha(this: Thread<'run'>, apriori: number[][]): number {
  const { run } = this.constants;
  let sum = 0;
  for (let i = 0; i < run; i++) sum += apriori[this.thread.y * run + i][this.thread.x];
  return sum;
}
