import { LIMITS } from '../../../core/limits.js';
import type { Task } from '../../../core/task.js';
import { type Bitext, type CellIndex, lengthOf } from '../models/types.js';
import { IntList } from './int-list.js';

/** One row for each generated position of each shape of pair, with an entry for each candidate. */
export interface PositionIndex extends CellIndex {
  /** n and m of each shape, in the order of their entries. */
  readonly shapes: Int32Array;
}

export function shapeKey(n: number, m: number): number {
  return n * (LIMITS.tokens + 1) + m;
}

export async function indexPositions(bitext: Bitext, task: Task): Promise<PositionIndex> {
  const { pairs, given, generated, nulls, cellStarts } = bitext;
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
