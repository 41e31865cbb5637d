import type { Thread } from '../../../core/kernel.js';

/** The table's counts so far (if `keep` is 1), plus those of a batch. `found` is from `findSegment`. */
export function addCounts(
  this: Thread,
  counts: number[][],
  keep: number,
  batchCounts: number[],
  places: number[][],
  found: number[][],
): number {
  const { x, y } = this.thread;
  const k = found[y][x];
  const page = places[k][0];
  const offset = places[k][1];
  const added = page === y && offset === x ? batchCounts[k] : 0;
  return (keep > 0 ? counts[y][x] : 0) + added;
}
