import type { Lanes, Thread } from '../../core/kernel.js';

/** COMPUTE-BASIS, N×M: the logarithm of each weighted, diagonal component's density at each row. */
export function computeBasis(
  this: Thread<'columns'>,
  data: number[][],
  means: number[][],
  factors: number[][],
  offsets: number[],
): Lanes {
  const row = this.thread.y;
  const m = 4 * this.thread.x;
  let distance0 = 0;
  let distance1 = 0;
  let distance2 = 0;
  let distance3 = 0;
  for (let d = 0; d < this.constants.columns; d++) {
    const x = data[row][d];
    const z0 = (x - means[d][m]) * factors[d][m];
    const z1 = (x - means[d][m + 1]) * factors[d][m + 1];
    const z2 = (x - means[d][m + 2]) * factors[d][m + 2];
    const z3 = (x - means[d][m + 3]) * factors[d][m + 3];
    distance0 += z0 * z0;
    distance1 += z1 * z1;
    distance2 += z2 * z2;
    distance3 += z3 * z3;
  }
  // Infinities would become NaN further on.
  return [
    offsets[m] - 0.5 * Math.min(distance0, 1e30),
    offsets[m + 1] - 0.5 * Math.min(distance1, 1e30),
    offsets[m + 2] - 0.5 * Math.min(distance2, 1e30),
    offsets[m + 3] - 0.5 * Math.min(distance3, 1e30),
  ];
}
