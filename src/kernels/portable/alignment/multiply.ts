import type { Thread } from '../../../core/kernel.js';

/** Entry by entry. */
export function multiply(this: Thread, left: number[][], right: number[][]): number {
  return left[this.thread.y][this.thread.x] * right[this.thread.y][this.thread.x];
}
