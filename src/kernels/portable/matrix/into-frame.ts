import type { Thread } from '../../../core/kernel.js';

/** N×D: (x − origin) / unit, cut off at ±`limit`. Zeros pad it after the first `rows` rows. */
export function intoFrame(
  this: Thread,
  data: number[][],
  origin: number[],
  perUnit: number[],
  rows: number,
  limit: number,
): number {
  const { x: d, y: row } = this.thread;
  const value = (data[row][d] - origin[d]) * perUnit[d];
  return row < rows ? Math.max(Math.min(value, limit), -limit) : 0;
}
