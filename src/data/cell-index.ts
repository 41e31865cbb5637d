import { type Bitext, type CellIndex, lengthOf } from '../core/alignment.js';
import { IntList } from '../core/int-list.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';

/** Row 0 is the empty word's, and row w + 1 is given word w's. */
export interface WordIndex extends CellIndex {
  /** Each entry's generated word. */
  readonly targets: Int32Array;
}

/** One row for each generated position of each shape of pair, with an entry for each candidate. */
export interface PositionIndex extends CellIndex {
  /** n and m of each shape, in the order of their entries. */
  readonly shapes: Int32Array;
}

/** Each row of cells in the bitext, sorted by its given word. */
interface Occurrences {
  readonly starts: Int32Array;
  readonly pairOf: Int32Array;
  readonly firstCellOf: Int32Array;
}

function occurrencesOf({ pairs, given, generated, nulls, cellStarts }: Bitext): Occurrences {
  const each = (visit: (row: number, pair: number, firstCell: number) => void): void => {
    for (let pair = 0; pair < pairs; pair++) {
      const m = lengthOf(generated, pair);
      for (let i = -nulls; i < lengthOf(given, pair); i++) {
        const row = i < 0 ? 0 : given.tokens[given.starts[pair] + i] + 1;
        visit(row, pair, cellStarts[pair] + (i + nulls) * m);
      }
    }
  };
  const starts = new Int32Array(given.words.length + 2);
  each((row) => starts[row + 1]++);
  for (let row = 1; row < starts.length; row++) starts[row] += starts[row - 1];
  const next = starts.slice();
  const pairOf = new Int32Array(starts[starts.length - 1]);
  const firstCellOf = new Int32Array(pairOf.length);
  each((row, pair, firstCell) => {
    pairOf[next[row]] = pair;
    firstCellOf[next[row]++] = firstCell;
  });
  return { starts, pairOf, firstCellOf };
}

/** Numbers word pairs one given word at a time, so that a small array finds them and nothing is hashed. */
class WordIndexer {
  readonly entryOf: Int32Array;
  readonly targets = new IntList();
  /** Each generated word's newest entry. It belongs to the current row if it is not before its start. */
  private readonly newest: Int32Array;

  constructor(
    private readonly bitext: Bitext,
    private readonly occurrences: Occurrences,
  ) {
    this.entryOf = new Int32Array(bitext.cellStarts[bitext.pairs]);
    this.newest = new Int32Array(bitext.generated.words.length).fill(-1);
  }

  add(from: number, to: number, rowStart: number): void {
    const { entryOf, targets, newest } = this;
    const { tokens, starts } = this.bitext.generated;
    const { pairOf, firstCellOf } = this.occurrences;
    for (let occurrence = from; occurrence < to; occurrence++) {
      const pair = pairOf[occurrence];
      const end = starts[pair + 1];
      for (let token = starts[pair], cell = firstCellOf[occurrence]; token < end; token++) {
        const word = tokens[token];
        let entry = newest[word];
        if (entry < rowStart) {
          entry = newest[word] = targets.length;
          targets.push(word);
        }
        entryOf[cell++] = entry;
      }
    }
  }
}

const OCCURRENCES_PER_TURN = 2 ** 14;

export async function indexWords(bitext: Bitext, task: Task): Promise<WordIndex> {
  const occurrences = occurrencesOf(bitext);
  const indexer = new WordIndexer(bitext, occurrences);
  const { starts } = occurrences;
  const rowStarts = new Int32Array(starts.length);
  for (let row = 0, nextTurn = 0; row < starts.length - 1; row++) {
    for (let from = starts[row]; from < starts[row + 1]; from += OCCURRENCES_PER_TURN) {
      if (from >= nextTurn) {
        await task.checkpoint();
        nextTurn = from + OCCURRENCES_PER_TURN;
      }
      indexer.add(from, Math.min(from + OCCURRENCES_PER_TURN, starts[row + 1]), rowStarts[row]);
    }
    rowStarts[row + 1] = indexer.targets.length;
  }
  return { entryOf: indexer.entryOf, rowStarts, targets: indexer.targets.toArray() };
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
