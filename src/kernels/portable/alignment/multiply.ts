import type { Thread } from '../../../core/kernel.js';

/** Multiplies two arrays entry by entry. */
export function multiply(this: Thread, left: number[][], right: number[][]): number {
  return left[this.thread.y][this.thread.x] * right[this.thread.y][this.thread.x];
}
