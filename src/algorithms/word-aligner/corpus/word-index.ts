import type { Task } from '../../../core/task.js';
import { emptyColumns, lengthOf, type PairBatch, type Side } from './bitext.js';
import { countingSort, type SortedByKey } from './counting-sort.js';
import { IntList } from './int-list.js';
import { IntSet } from './int-set.js';
import type { CellIndex } from './position-index.js';
import type { WordPairs } from './word-pairs.js';

/**
 * The word of each row, or of each column, of a batch's cells, pair after pair. The empty word is
 * 0, and word w is w + 1.
 */
export interface AxisWords {
  readonly words: Int32Array;
  readonly starts: Int32Array;
}

export function axisWords(side: Side, pairs: number, empty: number): AxisWords {
  const words = new Int32Array(side.starts[pairs] - side.starts[0] + empty * pairs);
  const starts = new Int32Array(pairs + 1);
  for (let pair = 0, at = 0; pair < pairs; pair++) {
    if (lengthOf(side, pair) > 0) at += empty;
    for (let token = side.starts[pair]; token < side.starts[pair + 1]; token++)
      words[at++] = side.tokens[token] + 1;
    starts[pair + 1] = at;
  }
  return { words: words.subarray(0, starts[pairs]), starts };
}

/** The rows of a batch's cells, sorted by their given words. A row is one occurrence of a word. */
interface Occurrences {
  /** Where each word's rows begin. */
  readonly starts: Int32Array;
  readonly firstCell: Int32Array;
  /** A row's generated words are `columns` from `firstColumn` up to `endColumn`. */
  readonly columns: Int32Array;
  readonly firstColumn: Int32Array;
  readonly endColumn: Int32Array;
}

function occurrencesOf(batch: PairBatch): Occurrences {
  const rows = axisWords(batch.given, batch.pairs, batch.nulls);
  const columns = axisWords(batch.generated, batch.pairs, emptyColumns(batch));
  const { order, starts } = countingSort(rows.words, batch.given.words.length + 1);
  const pairOf = new Int32Array(order.length);
  for (let pair = 0; pair < batch.pairs; pair++)
    pairOf.fill(pair, rows.starts[pair], rows.starts[pair + 1]);
  const [firstCell, firstColumn, endColumn] = [order.slice(), order.slice(), order.slice()];
  for (let k = 0; k < order.length; k++) {
    const pair = pairOf[order[k]];
    firstColumn[k] = columns.starts[pair];
    endColumn[k] = columns.starts[pair + 1];
    const rowsAbove = order[k] - rows.starts[pair];
    firstCell[k] = batch.cellStarts[pair] + rowsAbove * (endColumn[k] - firstColumn[k]);
  }
  return { starts, firstCell, columns: columns.words, firstColumn, endColumn };
}

const OCCURRENCES_PER_TURN = 2 ** 15;

/**
 * Finds a batch's word pairs, one given word at a time. The scratch arrays are then only as long as
 * the vocabulary, so they stay in the processor's cache and no hash table is needed.
 *
 * For each word, `place` gets the generated words that it meets, in ascending order, and the entry
 * of the first. `slots` then holds the number of cells of each, and `place` may overwrite those.
 */
export async function findWordPairs(
  batch: PairBatch,
  task: Task,
  place?: (
    rows: Occurrences,
    word: number,
    found: Int32Array,
    firstEntry: number,
    slots: Int32Array,
  ) => void,
): Promise<WordPairs> {
  const rows = occurrencesOf(batch);
  const slots = new Int32Array(batch.generated.words.length + 1);
  const met = new IntSet(slots.length);
  const columnOf = new IntList();
  const rowStarts = new Int32Array(rows.starts.length);
  for (let word = 0, nextTurn = 0; word < rowStarts.length - 1; word++) {
    if (rows.starts[word] >= nextTurn) {
      await task.checkpoint();
      nextTurn = rows.starts[word] + OCCURRENCES_PER_TURN;
    }
    if (rows.starts[word] < rows.starts[word + 1]) {
      const found = countCellsOf(rows, word, slots, met);
      place?.(rows, word, found, columnOf.length, slots);
      columnOf.append(found);
      for (let k = 0; k < found.length; k++) slots[found[k]] = 0;
    }
    rowStarts[word + 1] = columnOf.length;
  }
  return { rowStarts, columnOf: columnOf.toArray() };
}

function countCellsOf(rows: Occurrences, word: number, slots: Int32Array, met: IntSet): Int32Array {
  const { starts, columns, firstColumn, endColumn } = rows;
  for (let row = starts[word]; row < starts[word + 1]; row++) {
    for (let at = firstColumn[row], end = endColumn[row]; at < end; at++)
      if (slots[columns[at]]++ === 0) met.add(columns[at]);
  }
  return met.take();
}

/** Finds the word pairs of a batch, and each cell's entry among them. */
export async function indexWords(
  batch: PairBatch,
  task: Task,
  entryOf: Int32Array = new Int32Array(batch.cells),
): Promise<WordPairs & CellIndex> {
  const words = await findWordPairs(batch, task, (rows, word, found, firstEntry, slots) => {
    const { starts, columns, firstCell, firstColumn, endColumn } = rows;
    for (let k = 0; k < found.length; k++) slots[found[k]] = firstEntry + k;
    for (let row = starts[word]; row < starts[word + 1]; row++) {
      for (let at = firstColumn[row], cell = firstCell[row], end = endColumn[row]; at < end; at++)
        entryOf[cell++] = slots[columns[at]];
    }
  });
  return { ...words, entryOf };
}

/** A batch's word pairs, and its cells in the order of those. */
export type SortedCells = readonly [WordPairs, SortedByKey];

/** Finds the word pairs of a batch, and writes its cells into `sorted`, ordered by their entries. */
export function sortCells(batch: PairBatch, sorted: SortedByKey, task: Task): Promise<WordPairs> {
  const { order } = sorted;
  return findWordPairs(batch, task, (rows, word, found, firstEntry, slots) => {
    const { starts, columns, firstCell, firstColumn, endColumn } = rows;
    for (let k = 0, start = sorted.starts[firstEntry]; k < found.length; k++) {
      const size = slots[found[k]];
      slots[found[k]] = start;
      sorted.starts[firstEntry + k + 1] = start += size;
    }
    for (let row = starts[word]; row < starts[word + 1]; row++) {
      for (let at = firstColumn[row], cell = firstCell[row], end = endColumn[row]; at < end; at++)
        order[slots[columns[at]]++] = cell++;
    }
  });
}
