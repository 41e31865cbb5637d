import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * runs × N: each row's weighted distances to a run of points, added up as they are measured. `kind` 0
 * sums magnitudes, 1 squares, and 2 their root.
 */
export function sumDistances(
  this: Thread<'run' | 'columns' | 'kind'>,
  data: number[][],
  points: number[][],
  scales: number[],
  weights: number[],
): Lanes {
  const { run, columns, kind } = this.constants;
  const row = 4 * this.thread.x;
  let total0 = 0;
  let total1 = 0;
  let total2 = 0;
  let total3 = 0;
  for (let i = 0; i < run; i++) {
    const k = this.thread.y * run + i;
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    for (let d = 0; d < columns; d++) {
      const point = points[d][k];
      const scale = scales[d];
      const gap0 = (data[row][d] - point) * scale;
      const gap1 = (data[row + 1][d] - point) * scale;
      const gap2 = (data[row + 2][d] - point) * scale;
      const gap3 = (data[row + 3][d] - point) * scale;
      sum0 += kind === 0 ? Math.abs(gap0) : gap0 * gap0;
      sum1 += kind === 0 ? Math.abs(gap1) : gap1 * gap1;
      sum2 += kind === 0 ? Math.abs(gap2) : gap2 * gap2;
      sum3 += kind === 0 ? Math.abs(gap3) : gap3 * gap3;
    }
    if (kind === 2) {
      sum0 = Math.sqrt(sum0);
      sum1 = Math.sqrt(sum1);
      sum2 = Math.sqrt(sum2);
      sum3 = Math.sqrt(sum3);
    }
    const weight = weights[k];
    total0 += weight * sum0;
    total1 += weight * sum1;
    total2 += weight * sum2;
    total3 += weight * sum3;
  }
  return [total0, total1, total2, total3];
}
