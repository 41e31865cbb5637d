import type { Lanes, Thread } from '../../../core/kernel.js';

/** DistanceMatrix, N×K by fours: Σ|scale·(x − c)|^power, the power being 1 or 2. */
export function distanceMatrix(
  this: Thread<'columns' | 'power'>,
  data: number[][],
  centers: number[][],
  scales: number[],
): Lanes {
  const row = 4 * this.thread.y;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const center = centers[d][this.thread.x];
    const scale = scales[d];
    const gap0 = (data[row][d] - center) * scale;
    const gap1 = (data[row + 1][d] - center) * scale;
    const gap2 = (data[row + 2][d] - center) * scale;
    const gap3 = (data[row + 3][d] - center) * scale;
    sum0 += this.constants.power === 2 ? gap0 * gap0 : Math.abs(gap0);
    sum1 += this.constants.power === 2 ? gap1 * gap1 : Math.abs(gap1);
    sum2 += this.constants.power === 2 ? gap2 * gap2 : Math.abs(gap2);
    sum3 += this.constants.power === 2 ? gap3 * gap3 : Math.abs(gap3);
  }
  return [sum0, sum1, sum2, sum3];
}
