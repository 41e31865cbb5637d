import type { Lanes, Thread } from '../../../core/kernel.js';

/** ESTIMATE-MEAN, runs × D × M: PᵀX, with X measured from each component's anchor. */
export function estimateMean(
  this: Thread<'run'>,
  data: number[][],
  apriori: number[][],
  anchors: number[][],
): Lanes {
  const { run } = this.constants;
  const d = this.thread.y;
  const m = 4 * this.thread.x;
  const anchor = [anchors[d][m], anchors[d][m + 1], anchors[d][m + 2], anchors[d][m + 3]];
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const x = data[row][d];
    sum0 += apriori[row][m] * (x - anchor[0]);
    sum1 += apriori[row][m + 1] * (x - anchor[1]);
    sum2 += apriori[row][m + 2] * (x - anchor[2]);
    sum3 += apriori[row][m + 3] * (x - anchor[3]);
  }
  return [sum0, sum1, sum2, sum3];
}
