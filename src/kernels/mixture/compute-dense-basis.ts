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
  const row = this.thread.y;
  const m = 4 * this.thread.x;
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
      const x = data[row][d];
      z0 += (x - means[d][m]) * factors[j][d][m];
      z1 += (x - means[d][m + 1]) * factors[j][d][m + 1];
      z2 += (x - means[d][m + 2]) * factors[j][d][m + 2];
      z3 += (x - means[d][m + 3]) * factors[j][d][m + 3];
    }
    distance0 += z0 * z0;
    distance1 += z1 * z1;
    distance2 += z2 * z2;
    distance3 += z3 * z3;
  }
  return [
    offsets[m] - 0.5 * Math.min(distance0, 1e30),
    offsets[m + 1] - 0.5 * Math.min(distance1, 1e30),
    offsets[m + 2] - 0.5 * Math.min(distance2, 1e30),
    offsets[m + 3] - 0.5 * Math.min(distance3, 1e30),
  ];
}
