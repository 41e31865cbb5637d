import {
  type Bitext,
  emptyColumns,
  lengthOf,
  type Side,
  type WordPairs,
} from '../core/alignment.js';
import { IntList } from '../core/int-list.js';
import { IntSet } from '../core/int-set.js';
import type { Task } from '../core/task.js';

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

/** Where an index goes. Both have a place for each cell. */
export interface IndexMemory {
  readonly entryOf: Int32Array;
  /** If given, gets the cells entry by entry. `starts` then gets where each entry's begin. */
  readonly order?: Int32Array;
  readonly starts?: Int32Array;
}

const OCCURRENCES_PER_TURN = 2 ** 15;

/**
 * Numbers word pairs one given word at a time. All that it looks up is then as small as a vocabulary,
 * and stays in the processor's cache, and nothing is hashed.
 */
class WordIndexer {
  readonly columnOf = new IntList();
  readonly occurrences: Occurrences;
  private readonly columns: Int32Array;
  private readonly met: IntSet;
  /** For each column of the row at hand: its number of cells, then its entry and its next place in `order`. */
  private readonly sizes: Int32Array;
  private readonly slots: Int32Array;
  private placed = 0;

  constructor(
    bitext: Bitext,
    private readonly memory: IndexMemory,
  ) {
    const columns = linesOf(bitext.generated, bitext.pairs, emptyColumns(bitext));
    const count = bitext.generated.words.length + 1;
    this.columns = columns.words;
    this.occurrences = occurrencesOf(bitext, columns);
    this.met = new IntSet(count);
    this.sizes = new Int32Array(count);
    this.slots = new Int32Array(2 * count);
  }

  addRow(row: number): void {
    const { starts } = this.occurrences;
    const [from, to] = [3 * starts[row], 3 * starts[row + 1]];
    if (from === to) return;
    this.count(from, to);
    this.layOut();
    this.place(from, to);
  }

  private count(from: number, to: number): void {
    const { columns, sizes, met } = this;
    const { spans } = this.occurrences;
    for (let span = from; span < to; span += 3) {
      for (let at = spans[span + 1], end = spans[span + 2]; at < end; at++)
        if (sizes[columns[at]]++ === 0) met.add(columns[at]);
    }
  }

  private layOut(): void {
    const { columnOf, sizes, slots } = this;
    const { starts } = this.memory;
    const first = columnOf.length;
    this.met.moveTo(columnOf);
    for (let entry = first; entry < columnOf.length; entry++) {
      const column = columnOf.at(entry);
      slots[2 * column] = entry;
      slots[2 * column + 1] = this.placed;
      this.placed += sizes[column];
      if (starts) starts[entry + 1] = this.placed;
      sizes[column] = 0;
    }
  }

  private place(from: number, to: number): void {
    const { columns, slots } = this;
    const { entryOf, order } = this.memory;
    const { spans } = this.occurrences;
    for (let span = from; span < to; span += 3) {
      const end = spans[span + 2];
      for (let at = spans[span + 1], cell = spans[span]; at < end; at++, cell++) {
        const slot = 2 * columns[at];
        entryOf[cell] = slots[slot];
        if (order) order[slots[slot + 1]++] = cell;
      }
    }
  }
}

export async function indexWords(
  bitext: Bitext,
  task: Task,
  memory: IndexMemory = { entryOf: new Int32Array(bitext.cellStarts[bitext.pairs]) },
): Promise<WordIndex> {
  const indexer = new WordIndexer(bitext, memory);
  const { starts } = indexer.occurrences;
  const rowStarts = new Int32Array(starts.length);
  for (let row = 0, nextTurn = 0; row < starts.length - 1; row++) {
    if (starts[row] >= nextTurn) {
      await task.checkpoint();
      nextTurn = starts[row] + OCCURRENCES_PER_TURN;
    }
    indexer.addRow(row);
    rowStarts[row + 1] = indexer.columnOf.length;
  }
  return { entryOf: memory.entryOf, rowStarts, columnOf: indexer.columnOf.toArray() };
}
