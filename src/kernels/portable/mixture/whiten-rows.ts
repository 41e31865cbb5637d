import type { Thread } from '../../../core/kernel.js';

/** N × DM: W(x − anchor) for each component, its entry j at j·`width` + m. */
export function whitenRows(
  this: Thread<'columns' | 'width'>,
  data: number[][],
  anchors: number[][],
  factors: number[][][],
): number {
  const { columns, width } = this.constants;
  const j = Math.floor((this.thread.x + 0.5) / width);
  const m = this.thread.x - j * width;
  let z = 0;
  for (let d = 0; d < columns; d++) {
    z += (data[this.thread.y][d] - anchors[d][m]) * factors[j][d][m];
  }
  // Sums of its squares must stay finite.
  return Math.max(Math.min(z, 1e15), -1e15);
}
