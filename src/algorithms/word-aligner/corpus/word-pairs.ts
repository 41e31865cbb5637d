import type { Task } from '../../../core/task.js';
import type { DirectedCorpus } from './bitext.js';
import { IntList } from './int-list.js';
import { IntSet } from './int-set.js';

/**
 * The pairs of words that occur together, as the entries of a sparse matrix with a row for each
 * given word and a column for each generated word. Index 0 is the empty word, and w + 1 is word w.
 */
export interface WordPairs {
  readonly rowStarts: Int32Array;
  /** Each entry's column. They ascend within a row. */
  readonly columnOf: Int32Array;
}

const ENTRIES_PER_TURN = 2 ** 18;

/** The word pairs of several batches together. */
export interface MergedWordPairs {
  readonly words: WordPairs;
  /** For each batch, the number that each of its entries has in the merged table. */
  readonly entries: readonly Int32Array[];
}

/** Merges the batches' word pairs. To save memory, it overwrites each `columnOf` with `entries`. */
export async function mergeWordPairs(
  parts: readonly WordPairs[],
  columns: number,
  task: Task,
): Promise<MergedWordPairs> {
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

/** The columns of a table, which the opposite direction needs because they are its rows. */
export interface TableColumns {
  readonly count: number;
  readonly columnOf: Int32Array;
}

export function columnsOf(text: DirectedCorpus, { columnOf }: WordPairs): TableColumns | undefined {
  return text.joint ? { count: text.generated.words.length + 1, columnOf } : undefined;
}
