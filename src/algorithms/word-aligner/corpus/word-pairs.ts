import { largest } from '../../../core/arrays.js';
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

/** Visits the entries of each row, and lets the page paint now and then. */
export async function eachRow(
  rowStarts: Int32Array,
  task: Task,
  visit: (row: number, start: number, end: number) => void,
): Promise<void> {
  for (let row = 0, nextTurn = 0; row < rowStarts.length - 1; row++) {
    if (rowStarts[row] >= nextTurn) {
      await task.checkpoint();
      nextTurn = rowStarts[row] + ENTRIES_PER_TURN;
    }
    visit(row, rowStarts[row], rowStarts[row + 1]);
  }
}

/** Builds a table row by row. `meet` adds a row's columns in any order, and `place` sees them sorted. */
export async function collectPairs(
  rows: number,
  columns: number,
  task: Task,
  meet: (row: number, met: IntSet) => void,
  place?: (row: number, found: Int32Array, firstEntry: number) => void,
): Promise<WordPairs> {
  const rowStarts = new Int32Array(rows + 1);
  const columnOf = new IntList();
  const met = new IntSet(columns);
  await eachRow(rowStarts, task, (row, start) => {
    meet(row, met);
    const found = met.take();
    place?.(row, found, start);
    columnOf.append(found);
    rowStarts[row + 1] = columnOf.length;
  });
  return { rowStarts, columnOf: columnOf.toArray() };
}

/** The entry that each of `pairs` has in `table`, or −1. */
export async function entriesIn(
  table: WordPairs,
  { rowStarts, columnOf }: WordPairs,
  task: Task,
): Promise<Int32Array> {
  const entries = new Int32Array(columnOf.length);
  const width = largest(columnOf) + 1;
  const entryOf = new Int32Array(width).fill(-1);
  await eachRow(rowStarts, task, (row, start, end) => {
    if (start === end) return;
    const [first = 0, last = first] = table.rowStarts.subarray(row, row + 2);
    for (let entry = first; entry < last && table.columnOf[entry] < width; entry++)
      entryOf[table.columnOf[entry]] = entry;
    for (let at = start; at < end; at++) {
      const entry = entryOf[columnOf[at]];
      // What earlier rows left in `entryOf` lies outside this one.
      entries[at] = entry >= first && entry < last ? entry : -1;
    }
  });
  return entries;
}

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
  const entryOf = new Int32Array(columns);
  const meet = (row: number, met: IntSet): void => {
    for (const { rowStarts: starts, columnOf } of parts)
      for (let at = starts[row], end = starts[row + 1]; at < end; at++) met.add(columnOf[at]);
  };
  const place = (row: number, found: Int32Array, firstEntry: number): void => {
    for (let k = 0; k < found.length; k++) entryOf[found[k]] = firstEntry + k;
    for (const { rowStarts: starts, columnOf } of parts)
      for (let at = starts[row], end = starts[row + 1]; at < end; at++)
        columnOf[at] = entryOf[columnOf[at]];
  };
  const words = await collectPairs(parts[0].rowStarts.length - 1, columns, task, meet, place);
  return { words, entries: parts.map(({ columnOf }) => columnOf) };
}

/** The columns of a table, which the opposite direction needs because they are its rows. */
export interface TableColumns {
  readonly count: number;
  readonly columnOf: Int32Array;
}

export function columnsOf(text: DirectedCorpus, { columnOf }: WordPairs): TableColumns | undefined {
  return text.joint ? { count: text.generated.words.length + 1, columnOf } : undefined;
}
