import type { Thread } from '../../../core/kernel.js';

/** For each place, the last of `count` ascending `starts` that is not after it, or else 0. */
export function findSegment(this: Thread<'page'>, starts: number[][], count: number): number {
  let low = 0;
  let high = count - 1;
  for (let step = 0; step < 25; step++) {
    if (low >= high) break;
    const middle = high - Math.floor((high - low) / 2);
    const pages = starts[middle][0] - this.thread.y;
    if (pages * this.constants.page + starts[middle][1] <= this.thread.x) low = middle;
    else high = middle - 1;
  }
  return low;
}
