import type { Task } from '../../../core/task.js';
import type { WordPairs } from '../models/types.js';
import { IntList } from './int-list.js';
import { IntSet } from './int-set.js';

const ENTRIES_PER_TURN = 2 ** 18;

/** The word pairs of several batches together. */
export interface Merged {
  readonly words: WordPairs;
  /** For each batch, its entries' numbers among them, which ascend. */
  readonly entries: readonly Int32Array[];
}

/** Spends the parts: their columns become their `entries`. */
export async function mergeWordPairs(
  parts: readonly WordPairs[],
  columns: number,
  task: Task,
): Promise<Merged> {
  const rowStarts = new Int32Array(parts[0].rowStarts.length);
  const merged = new IntList();
  const met = new IntSet(columns);
  const entryOf = new Int32Array(columns);
  const mergeRow = (row: number): void => {
    for (const { rowStarts: starts, columnOf } of parts)
      for (let at = starts[row], end = starts[row + 1]; at < end; at++) met.add(columnOf[at]);
    const found = met.take();
    for (let k = 0; k < found.length; k++) entryOf[found[k]] = rowStarts[row] + k;
    merged.append(found);
    for (const { rowStarts: starts, columnOf } of parts)
      for (let at = starts[row], end = starts[row + 1]; at < end; at++)
        columnOf[at] = entryOf[columnOf[at]];
    rowStarts[row + 1] = merged.length;
  };
  for (let row = 0, nextTurn = 0; row < rowStarts.length - 1; row++) {
    if (merged.length >= nextTurn) {
      await task.checkpoint();
      nextTurn = merged.length + ENTRIES_PER_TURN;
    }
    mergeRow(row);
  }
  return {
    words: { rowStarts, columnOf: merged.toArray() },
    entries: parts.map(({ columnOf }) => columnOf),
  };
}

/** A table column by column. */
export interface Transposed {
  readonly columnOf: Int32Array;
  /** The entries in that order, and where each column's begin. */
  readonly entries: Int32Array;
  readonly starts: Int32Array;
}

export function transposed({ columnOf }: WordPairs, columns: number): Transposed {
  const starts = new Int32Array(columns + 1);
  for (let entry = 0; entry < columnOf.length; entry++) starts[columnOf[entry] + 1]++;
  for (let column = 1; column <= columns; column++) starts[column] += starts[column - 1];
  const next = starts.slice();
  const entries = new Int32Array(columnOf.length);
  for (let entry = 0; entry < columnOf.length; entry++) entries[next[columnOf[entry]]++] = entry;
  return { columnOf, entries, starts };
}
