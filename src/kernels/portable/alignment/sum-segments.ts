import type { Thread } from '../../../core/kernel.js';

/**
 * The sum of the values from each start to the next. Whole pages and blocks on the way come ready
 * summed, so a segment of 360,000 values takes at most 340 reads.
 */
export function sumSegments(
  this: Thread<'page' | 'block' | 'steps'>,
  values: number[][],
  blocks: number[][],
  pages: number[],
  starts: number[][],
  count: number,
  skipped: number,
): number {
  const PAGE = 0;
  const OFFSET = 1;
  const { page, block } = this.constants;
  const segment = Math.min(this.thread.y * page + this.thread.x, count - 1);
  const first = starts[segment][PAGE];
  const end = (starts[segment + 1][PAGE] - first) * page + starts[segment + 1][OFFSET];
  let at = starts[segment][OFFSET] + skipped;
  let sum = 0;
  for (let step = 0; step < this.constants.steps; step++) {
    if (at >= end) break;
    const inPages = at / page;
    const inBlocks = at / block;
    if (inPages === Math.floor(inPages) && end - at >= page) {
      sum += pages[first + inPages];
      at += page;
    } else if (inBlocks === Math.floor(inBlocks) && end - at >= block) {
      sum += blocks[first][inBlocks];
      at += block;
    } else {
      sum += values[first][at];
      at += 1;
    }
  }
  return sum;
}
