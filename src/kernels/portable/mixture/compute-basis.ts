import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * COMPUTE-BASIS, N×M by fours: the logarithm of each weighted, diagonal component's density at
 * each row.
 */
export function computeBasis(
  this: Thread<'columns'>,
  data: number[][],
  means: number[][],
  factors: number[][],
  offsets: number[],
): Lanes {
  const row = 4 * this.thread.y;
  const m = this.thread.x;
  let distance0 = 0;
  let distance1 = 0;
  let distance2 = 0;
  let distance3 = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const mean = means[d][m];
    const factor = factors[d][m];
    const z0 = (data[row][d] - mean) * factor;
    const z1 = (data[row + 1][d] - mean) * factor;
    const z2 = (data[row + 2][d] - mean) * factor;
    const z3 = (data[row + 3][d] - mean) * factor;
    distance0 += z0 * z0;
    distance1 += z1 * z1;
    distance2 += z2 * z2;
    distance3 += z3 * z3;
  }
  const offset = offsets[m];
  // Infinities would become NaN further on.
  return [
    offset - 0.5 * Math.min(distance0, 1e30),
    offset - 0.5 * Math.min(distance1, 1e30),
    offset - 0.5 * Math.min(distance2, 1e30),
    offset - 0.5 * Math.min(distance3, 1e30),
  ];
}
