import type { Lanes, Thread } from '../../core/kernel.js';

/** COMPUTE-BASIS for full and tied covariances, whose factors are lower triangular. */
export function computeDenseBasis(
  this: Thread<'columns'>,
  data: number[][],
  means: number[][],
  factors: number[][][],
  offsets: number[],
): Lanes {
  const { columns } = this.constants;
  const row = 4 * this.thread.y;
  const m = this.thread.x;
  let distance0 = 0;
  let distance1 = 0;
  let distance2 = 0;
  let distance3 = 0;
  for (let j = 0; j < columns; j++) {
    let z0 = 0;
    let z1 = 0;
    let z2 = 0;
    let z3 = 0;
    for (let d = 0; d < columns; d++) {
      // WebGL 1 takes only constants as loop bounds.
      if (d > j) break;
      const mean = means[d][m];
      const factor = factors[j][d][m];
      z0 += (data[row][d] - mean) * factor;
      z1 += (data[row + 1][d] - mean) * factor;
      z2 += (data[row + 2][d] - mean) * factor;
      z3 += (data[row + 3][d] - mean) * factor;
    }
    distance0 += z0 * z0;
    distance1 += z1 * z1;
    distance2 += z2 * z2;
    distance3 += z3 * z3;
  }
  const offset = offsets[m];
  return [
    offset - 0.5 * Math.min(distance0, 1e30),
    offset - 0.5 * Math.min(distance1, 1e30),
    offset - 0.5 * Math.min(distance2, 1e30),
    offset - 0.5 * Math.min(distance3, 1e30),
  ];
}
