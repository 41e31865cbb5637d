import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * COMPUTE-BASIS for full and tied covariances, whose factors are lower triangular, with zero rows
 * up to `groups` of four. Each of z0 to z3 holds a group's entries of W(x − μ), for one row.
 */
export function computeDenseBasis(
  this: Thread<'columns' | 'groups'>,
  data: number[][],
  means: number[][],
  factors: number[][][],
  offsets: number[],
): Lanes {
  const row = 4 * this.thread.y;
  const m = this.thread.x;
  let distance0 = 0;
  let distance1 = 0;
  let distance2 = 0;
  let distance3 = 0;
  for (let group = 0; group < this.constants.groups; group++) {
    const j = 4 * group;
    const z0 = [0, 0, 0, 0];
    const z1 = [0, 0, 0, 0];
    const z2 = [0, 0, 0, 0];
    const z3 = [0, 0, 0, 0];
    for (let d = 0; d < this.constants.columns; d++) {
      // WebGL 1 takes only constants as loop bounds.
      if (d > j + 3) break;
      const mean = means[d][m];
      const gap0 = data[row][d] - mean;
      const gap1 = data[row + 1][d] - mean;
      const gap2 = data[row + 2][d] - mean;
      const gap3 = data[row + 3][d] - mean;
      for (let e = 0; e < 4; e++) {
        const factor = factors[j + e][d][m];
        z0[e] += gap0 * factor;
        z1[e] += gap1 * factor;
        z2[e] += gap2 * factor;
        z3[e] += gap3 * factor;
      }
    }
    for (let f = 0; f < 4; f++) {
      distance0 += z0[f] * z0[f];
      distance1 += z1[f] * z1[f];
      distance2 += z2[f] * z2[f];
      distance3 += z3[f] * z3[f];
    }
  }
  const offset = offsets[m];
  return [
    offset - 0.5 * Math.min(distance0, 1e30),
    offset - 0.5 * Math.min(distance1, 1e30),
    offset - 0.5 * Math.min(distance2, 1e30),
    offset - 0.5 * Math.min(distance3, 1e30),
  ];
}
