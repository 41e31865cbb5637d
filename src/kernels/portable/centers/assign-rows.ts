import type { Lanes, Thread } from '../../../core/kernel.js';

/** N×K: each row's weight under its nearest centre, and 0 under the others. */
export function assignRows(this: Thread, nearest: number[][]): Lanes {
  const lane = nearest[this.thread.y][0] - 4 * this.thread.x;
  const weight = nearest[this.thread.y][2];
  return [
    lane === 0 ? weight : 0,
    lane === 1 ? weight : 0,
    lane === 2 ? weight : 0,
    lane === 3 ? weight : 0,
  ];
}
