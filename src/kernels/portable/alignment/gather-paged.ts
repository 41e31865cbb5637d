import type { Thread } from '../../../core/kernel.js';

/** The value at each of `count` places, given as a page and an offset since float32 ends at 2²⁴. */
export function gatherPaged(
  this: Thread<'page'>,
  values: number[][],
  places: number[][],
  count: number,
): number {
  const k = Math.min(this.thread.y * this.constants.page + this.thread.x, count - 1);
  const page = places[k][0];
  const offset = places[k][1];
  return values[page][offset];
}
