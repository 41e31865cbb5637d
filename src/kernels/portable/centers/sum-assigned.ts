import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * runs × (D + 2) × K, over the rows nearest to each centre: Σw(x − c) in each column, then Σw, and
 * then the sum of their weighted distances.
 */
export function sumAssigned(
  this: Thread<'run' | 'columns'>,
  data: number[][],
  nearest: number[][],
  centers: number[][],
): Lanes {
  const { run, columns } = this.constants;
  const entry = this.thread.y;
  const k = 4 * this.thread.x;
  const d = Math.min(entry, columns - 1);
  const center = [centers[d][k], centers[d][k + 1], centers[d][k + 2], centers[d][k + 3]];
  const factor = 2 + Math.max(entry - columns, 0);
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const lane = nearest[row][0] - k;
    const x = data[row][d];
    const p = nearest[row][factor];
    const moment = entry < columns ? p : 0;
    const plain = p - moment;
    sum0 += lane === 0 ? moment * (x - center[0]) + plain : 0;
    sum1 += lane === 1 ? moment * (x - center[1]) + plain : 0;
    sum2 += lane === 2 ? moment * (x - center[2]) + plain : 0;
    sum3 += lane === 3 ? moment * (x - center[3]) + plain : 0;
  }
  return [sum0, sum1, sum2, sum3];
}
