import type { Task } from '../../../core/task.js';
import { type Bitext, emptyColumns, lengthOf, type Side, type WordPairs } from '../models/types.js';
import { IntList } from './int-list.js';
import { IntSet } from './int-set.js';

export interface WordIndex extends WordPairs {
  /** Each cell's entry. */
  readonly entryOf: Int32Array;
}

/** The rows or the columns of some pairs' cells: 0 for the empty word, and w + 1 for word w. */
export interface Lines {
  readonly words: Int32Array;
  readonly starts: Int32Array;
}

export function linesOf(side: Side, pairs: number, empty: number): Lines {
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

/** Each row of cells in a bitext, sorted by its given word. */
interface Occurrences {
  readonly starts: Int32Array;
  /** Three numbers for each: its first cell, and where its columns begin and end. */
  readonly spans: Int32Array;
}

function occurrencesOf({ pairs, given, nulls, cellStarts }: Bitext, columns: Lines): Occurrences {
  const rows = linesOf(given, pairs, nulls);
  const starts = new Int32Array(given.words.length + 2);
  for (let at = 0; at < rows.words.length; at++) starts[rows.words[at] + 1]++;
  for (let row = 1; row < starts.length; row++) starts[row] += starts[row - 1];
  const next = starts.slice();
  const spans = new Int32Array(3 * rows.words.length);
  for (let pair = 0; pair < pairs; pair++) {
    const [first, end] = [columns.starts[pair], columns.starts[pair + 1]];
    for (let at = rows.starts[pair], cell = cellStarts[pair]; at < rows.starts[pair + 1]; at++) {
      const span = 3 * next[rows.words[at]]++;
      spans[span] = cell;
      spans[span + 1] = first;
      spans[span + 2] = end;
      cell += end - first;
    }
  }
  return { starts, spans };
}

const OCCURRENCES_PER_TURN = 2 ** 15;

/**
 * Numbers word pairs one given word at a time. All that it looks up is then as small as a vocabulary,
 * and stays in the processor's cache, and nothing is hashed.
 */
abstract class RowWalk {
  protected readonly occurrences: Occurrences;
  protected readonly columns: Int32Array;
  /** For each column, its number of cells in the row at hand. `place` may then use it as it likes. */
  protected readonly slots: Int32Array;
  private readonly met: IntSet;
  private readonly columnOf = new IntList();

  constructor(bitext: Bitext) {
    const columns = linesOf(bitext.generated, bitext.pairs, emptyColumns(bitext));
    const count = bitext.generated.words.length + 1;
    this.columns = columns.words;
    this.occurrences = occurrencesOf(bitext, columns);
    this.met = new IntSet(count);
    this.slots = new Int32Array(count);
  }

  async run(task: Task): Promise<WordPairs> {
    const { starts } = this.occurrences;
    const rowStarts = new Int32Array(starts.length);
    for (let row = 0, nextTurn = 0; row < starts.length - 1; row++) {
      if (starts[row] >= nextTurn) {
        await task.checkpoint();
        nextTurn = starts[row] + OCCURRENCES_PER_TURN;
      }
      if (starts[row] < starts[row + 1]) this.addRow(3 * starts[row], 3 * starts[row + 1]);
      rowStarts[row + 1] = this.columnOf.length;
    }
    return { rowStarts, columnOf: this.columnOf.toArray() };
  }

  /** Handles the cells of some spans, which have the columns `found`. */
  protected abstract place(from: number, to: number, found: Int32Array, firstEntry: number): void;

  private addRow(from: number, to: number): void {
    const { columnOf, slots } = this;
    this.count(from, to);
    const found = this.met.take();
    this.place(from, to, found, columnOf.length);
    columnOf.append(found);
    for (let k = 0; k < found.length; k++) slots[found[k]] = 0;
  }

  private count(from: number, to: number): void {
    const { columns, slots, met } = this;
    const { spans } = this.occurrences;
    for (let span = from; span < to; span += 3) {
      for (let at = spans[span + 1], end = spans[span + 2]; at < end; at++)
        if (slots[columns[at]]++ === 0) met.add(columns[at]);
    }
  }
}

class Numbering extends RowWalk {
  constructor(
    bitext: Bitext,
    private readonly entryOf: Int32Array,
  ) {
    super(bitext);
  }

  protected place(from: number, to: number, found: Int32Array, firstEntry: number): void {
    const { columns, slots, entryOf } = this;
    const { spans } = this.occurrences;
    for (let k = 0; k < found.length; k++) slots[found[k]] = firstEntry + k;
    for (let span = from; span < to; span += 3) {
      const end = spans[span + 2];
      for (let at = spans[span + 1], cell = spans[span]; at < end; at++, cell++)
        entryOf[cell] = slots[columns[at]];
    }
  }
}

/** The cells entry by entry, and where each entry's begin. */
export interface CellOrder {
  readonly order: Int32Array;
  readonly starts: Int32Array;
}

class Sorting extends RowWalk {
  constructor(
    bitext: Bitext,
    private readonly sorted: CellOrder,
  ) {
    super(bitext);
  }

  protected place(from: number, to: number, found: Int32Array, firstEntry: number): void {
    const { columns, slots } = this;
    const { order, starts } = this.sorted;
    const { spans } = this.occurrences;
    for (let k = 0, start = starts[firstEntry]; k < found.length; k++) {
      const size = slots[found[k]];
      slots[found[k]] = start;
      starts[firstEntry + k + 1] = start += size;
    }
    for (let span = from; span < to; span += 3) {
      const end = spans[span + 2];
      for (let at = spans[span + 1], cell = spans[span]; at < end; at++, cell++)
        order[slots[columns[at]]++] = cell;
    }
  }
}

/** The word pairs of a bitext, and each cell's entry among them. */
export async function indexWords(bitext: Bitext, task: Task): Promise<WordIndex> {
  const entryOf = new Int32Array(bitext.cellStarts[bitext.pairs]);
  return { ...(await new Numbering(bitext, entryOf).run(task)), entryOf };
}

/** The word pairs of a bitext, whose cells it sorts by them into `sorted`. */
export function sortCells(bitext: Bitext, sorted: CellOrder, task: Task): Promise<WordPairs> {
  return new Sorting(bitext, sorted).run(task);
}
