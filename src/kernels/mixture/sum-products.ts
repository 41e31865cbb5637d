import type { Lanes, Thread } from '../../core/kernel.js';

/** runs × pairs × M: Σp·δ_a·δ_b for each pair of columns, δ being measured from the anchors. */
export function sumProducts(
  this: Thread<'run'>,
  data: number[][],
  apriori: number[][],
  anchors: number[][],
  pairs: number[][],
): Lanes {
  const { run } = this.constants;
  const m = 4 * this.thread.x;
  const a = pairs[this.thread.y][0];
  const b = pairs[this.thread.y][1];
  const anchorA = [anchors[a][m], anchors[a][m + 1], anchors[a][m + 2], anchors[a][m + 3]];
  const anchorB = [anchors[b][m], anchors[b][m + 1], anchors[b][m + 2], anchors[b][m + 3]];
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const xA = data[row][a];
    const xB = data[row][b];
    sum0 += apriori[row][m] * (xA - anchorA[0]) * (xB - anchorB[0]);
    sum1 += apriori[row][m + 1] * (xA - anchorA[1]) * (xB - anchorB[1]);
    sum2 += apriori[row][m + 2] * (xA - anchorA[2]) * (xB - anchorB[2]);
    sum3 += apriori[row][m + 3] * (xA - anchorA[3]) * (xB - anchorB[3]);
  }
  return [sum0, sum1, sum2, sum3];
}
