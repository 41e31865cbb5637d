import type { Thread } from '../../../core/kernel.js';

/**
 * (D + 2) × P, the points after a move by the totals of `shiftPoints`: their coordinates, each one's
 * move in bandwidths, and its kernel's weight. One whose last move was within `tol` stays as it is.
 */
export function movePoints(
  this: Thread<'columns'>,
  totals: number[][],
  points: number[][],
  scales: number[],
  tol: number,
): number {
  const { columns } = this.constants;
  const { x: point, y: entry } = this.thread;
  if (points[columns][point] <= tol) return points[entry][point];
  const weight = totals[0][4 * point];
  let result = weight;
  let squared = 0;
  for (let d = 0; d < columns; d++) {
    const group = Math.floor((d + 0.5) / 3);
    const pull = totals[group][4 * point + 1 + d - 3 * group] / Math.max(weight, 1e-37);
    // A move too small for float32 to make would be asked for again forever.
    const move = Math.abs(pull) > 6e-8 * Math.abs(points[d][point]) ? pull : 0;
    squared += move * scales[d] * move * scales[d];
    if (d === entry) result = points[d][point] + move;
  }
  return entry === columns ? Math.min(Math.sqrt(squared), 1e30) : result;
}
