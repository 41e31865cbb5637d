import type { Lanes, Thread } from '../../core/kernel.js';

/** N×K squared Euclidean distances, with each column's differences multiplied by its scale. */
export function distanceMatrix(
  this: Thread<'columns'>,
  data: number[][],
  centers: number[][],
  scales: number[],
): Lanes {
  const k = 4 * this.thread.x;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const x = data[this.thread.y][d];
    const scale = scales[d];
    const gap0 = (x - centers[d][k]) * scale;
    const gap1 = (x - centers[d][k + 1]) * scale;
    const gap2 = (x - centers[d][k + 2]) * scale;
    const gap3 = (x - centers[d][k + 3]) * scale;
    sum0 += gap0 * gap0;
    sum1 += gap1 * gap1;
    sum2 += gap2 * gap2;
    sum3 += gap3 * gap3;
  }
  return [sum0, sum1, sum2, sum3];
}
