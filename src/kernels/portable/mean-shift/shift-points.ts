import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * runs × ⌈D/3⌉ × 4P: for each point, its kernel's weight over a run of rows, and the weighted sums of
 * row − point in three columns. No distance is stored. `scales` turn coordinates into bandwidths, and
 * a `reach` above 0 makes the kernel flat, up to that squared distance.
 */
export function shiftPoints(
  this: Thread<'run' | 'columns' | 'stride'>,
  data: number[][],
  weights: number[],
  points: number[][],
  scales: number[],
  reach: number,
): Lanes {
  const { run, columns, stride } = this.constants;
  const point = this.thread.x;
  // `stride` is 3, or 0 where there is one group, whose columns the compiler then knows.
  const a = stride * this.thread.y;
  const b = Math.min(a + 1, columns - 1);
  const c = Math.min(a + 2, columns - 1);
  const origin = [points[a][point], points[b][point], points[c][point]];
  const scale = [scales[a], columns > 1 ? scales[b] : 0, columns > 2 ? scales[c] : 0];
  let total = 0;
  let sumA = 0;
  let sumB = 0;
  let sumC = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const gapA = data[row][a] - origin[0];
    const gapB = data[row][b] - origin[1];
    const gapC = data[row][c] - origin[2];
    let distance = 0;
    if (columns <= 3) {
      const z = [gapA * scale[0], gapB * scale[1], gapC * scale[2]];
      distance = z[0] * z[0] + z[1] * z[1] + z[2] * z[2];
    } else {
      for (let d = 0; d < columns; d++) {
        const gap = (data[row][d] - points[d][point]) * scales[d];
        distance += gap * gap;
      }
    }
    const inside = distance <= reach ? 1 : 0;
    const p = weights[row] * (reach > 0 ? inside : Math.exp(-0.5 * distance));
    total += p;
    sumA += p * gapA;
    sumB += p * gapB;
    sumC += p * gapC;
  }
  return [total, sumA, sumB, sumC];
}
