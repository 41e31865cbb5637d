import type { Thread } from '../../../core/kernel.js';

/** N×D: (x·scale − origin) / unit, cut off at ±`limit`. Zeros pad it after the first `rows` rows. */
export function intoFrame(
  this: Thread,
  data: number[][],
  scales: number[],
  origin: number[],
  perUnit: number[],
  rows: number,
  lastScale: number,
  limit: number,
): number {
  const { x: d, y: row } = this.thread;
  const value = (data[row][d] * scales[Math.min(row, lastScale)] - origin[d]) * perUnit[d];
  return row < rows ? Math.max(Math.min(value, limit), -limit) : 0;
}
