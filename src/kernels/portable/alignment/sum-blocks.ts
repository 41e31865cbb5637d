import type { Thread } from '../../../core/kernel.js';

/** The sum of each `block` consecutive values, a page's worth of them for each row of the output. */
export function sumBlocks(this: Thread<'block'>, values: number[][]): number {
  const { block } = this.constants;
  let sum = 0;
  for (let i = 0; i < block; i++) sum += values[this.thread.y][this.thread.x * block + i];
  return sum;
}
