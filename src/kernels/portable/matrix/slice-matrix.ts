import type { Thread } from '../../../core/kernel.js';

/** A copy of the part of `matrix` that begins at the given row and column. */
export function sliceMatrix(this: Thread, matrix: number[][], top: number, left: number): number {
  return matrix[top + this.thread.y][left + this.thread.x];
}
