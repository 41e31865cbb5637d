import type { Task } from '../../../core/task.js';
import { lengthOf, type PairBatch } from './bitext.js';
import { IntList } from './int-list.js';
import { MAX_TOKENS } from './limits.js';

/** Says which entry of a table of probabilities each cell reads. Each row of the table sums to 1. */
export interface CellIndex {
  readonly entryOf: Int32Array;
  readonly rowStarts: Int32Array;
}

/**
 * The index into Model 2's table a(i | j, n, m). The lengths n and m are a pair's shape. The table
 * has a row for each j of each shape, with an entry for each i.
 */
export interface PositionIndex extends CellIndex {
  /** The n and m of each shape, in the order of their entries. */
  readonly shapes: Int32Array;
}

export function shapeKey(n: number, m: number): number {
  return n * (MAX_TOKENS + 1) + m;
}

export async function indexPositions(batch: PairBatch, task: Task): Promise<PositionIndex> {
  const { pairs, given, generated, nulls, cellStarts } = batch;
  const entryOf = new Int32Array(cellStarts[pairs]);
  const firstEntries = new Map<number, number>();
  const [shapes, rowStarts] = [new IntList(), new IntList()];
  let entries = 0;
  for (let pair = 0; pair < pairs; pair++) {
    if (pair % 1024 === 0) await task.checkpoint();
    const [n, m] = [lengthOf(given, pair), lengthOf(generated, pair)];
    if (m === 0) continue;
    const candidates = n + nulls;
    const first = firstEntries.get(shapeKey(n, m)) ?? entries;
    if (first === entries) {
      firstEntries.set(shapeKey(n, m), first);
      shapes.push(n);
      shapes.push(m);
      for (let j = 0; j < m; j++, entries += candidates) rowStarts.push(entries);
    }
    for (let i = 0, cell = cellStarts[pair]; i < candidates; i++) {
      for (let j = 0; j < m; j++) entryOf[cell++] = first + j * candidates + i;
    }
  }
  rowStarts.push(entries);
  return { entryOf, rowStarts: rowStarts.toArray(), shapes: shapes.toArray() };
}
