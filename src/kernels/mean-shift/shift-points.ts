import type { Lanes, Thread } from '../../core/kernel.js';

/**
 * runs × ⌈D/3⌉ × 4P: for each point, its kernel's weight over a run of rows, and the weighted sums of
 * row − point in three columns. No distance is stored. `scales` turn coordinates into bandwidths, and
 * a `reach` above 0 makes the kernel flat, up to that squared distance.
 */
export function shiftPoints(
  this: Thread<'run' | 'columns'>,
  data: number[][],
  weights: number[],
  points: number[][],
  scales: number[],
  reach: number,
): Lanes {
  const { run, columns } = this.constants;
  const point = this.thread.x;
  const a = 3 * this.thread.y;
  const b = Math.min(a + 1, columns - 1);
  const c = Math.min(a + 2, columns - 1);
  const origin = [points[a][point], points[b][point], points[c][point]];
  let total = 0;
  let sumA = 0;
  let sumB = 0;
  let sumC = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    let distance = 0;
    for (let d = 0; d < columns; d++) {
      const gap = (data[row][d] - points[d][point]) * scales[d];
      distance += gap * gap;
    }
    const inside = distance <= reach ? 1 : 0;
    const p = weights[row] * (reach > 0 ? inside : Math.exp(-0.5 * distance));
    total += p;
    sumA += p * (data[row][a] - origin[0]);
    sumB += p * (data[row][b] - origin[1]);
    sumC += p * (data[row][c] - origin[2]);
  }
  return [total, sumA, sumB, sumC];
}
