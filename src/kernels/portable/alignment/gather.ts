import type { Thread } from '../../../core/kernel.js';

/** The value at each of `indices`, which are all below 2²⁴. */
export function gather(this: Thread, values: number[], indices: number[][]): number {
  const index = indices[this.thread.y][this.thread.x];
  return values[index];
}
