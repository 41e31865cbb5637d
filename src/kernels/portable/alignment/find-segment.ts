import type { Thread } from '../../../core/kernel.js';

/** For each place, the last of `count` ascending `starts` that is not after it, or else 0. */
export function findSegment(this: Thread<'page'>, starts: number[][], count: number): number {
  const PAGE = 0;
  const OFFSET = 1;
  let low = 0;
  let high = count - 1;
  for (let step = 0; step < 25; step++) {
    if (low >= high) break;
    const middle = high - Math.floor((high - low) / 2);
    const pages = starts[middle][PAGE] - this.thread.y;
    if (pages * this.constants.page + starts[middle][OFFSET] <= this.thread.x) low = middle;
    else high = middle - 1;
  }
  return low;
}
