import { IntList } from './int-list.js';

/** One language's half of a corpus. Each token is the number of its word in `words`. */
export interface Side {
  readonly words: readonly string[];
  readonly tokens: Int32Array;
  /** Pair p has the tokens from `starts[p]` up to `starts[p + 1]`. A skipped pair has none. */
  readonly starts: Int32Array;
}

/**
 * A corpus as a model of one direction sees it. Each of a pair's m `generated` tokens translates
 * one of its n `given` tokens, or the empty word. Each such possible link is called a cell, so the
 * cells of a pair form a matrix of `nulls` + n rows and m columns.
 */
export interface DirectedCorpus {
  readonly pairs: number;
  readonly given: Side;
  readonly generated: Side;
  /** This is 1 if the model has an empty word, which then takes the first row. */
  readonly nulls: 0 | 1;
  /**
   * Whether the opposite direction trains on the same cells. It reads each matrix transposed, and
   * its own empty word adds a column before the m.
   */
  readonly joint: boolean;
  readonly weights: Float64Array;
}

/** Consecutive pairs of a corpus, whose cells are numbered from 0, row by row. */
export interface PairBatch extends DirectedCorpus {
  /** Pair p has the cells from `cellStarts[p]` up to `cellStarts[p + 1]`. */
  readonly cellStarts: Int32Array;
  readonly cells: number;
  /** How many cells the batches before this one have. */
  readonly firstCell: number;
}

export function lengthOf({ starts }: Side, pair: number): number {
  return starts[pair + 1] - starts[pair];
}

/** How many columns of a pair's cells come before those of its generated tokens. */
export function emptyColumns({ joint, nulls }: DirectedCorpus): 0 | 1 {
  return joint ? nulls : 0;
}

/** Returns the text itself, and then the opposite direction if that shares its cells. */
export function eachDirection<Text extends DirectedCorpus>(text: Text): Text[] {
  return text.joint ? [text, { ...text, given: text.generated, generated: text.given }] : [text];
}

function cellsOf(text: DirectedCorpus, pair: number): number {
  const [n, m] = [lengthOf(text.given, pair), lengthOf(text.generated, pair)];
  return m > 0 ? (n + text.nulls) * (m + emptyColumns(text)) : 0;
}

export function countCells(text: DirectedCorpus): number {
  let cells = 0;
  for (let pair = 0; pair < text.pairs; pair++) cells += cellsOf(text, pair);
  return cells;
}

/** The numbers of the pairs that have cells. */
export function usedPairs({ pairs, given }: DirectedCorpus): Int32Array {
  return new Int32Array(pairs).map((_, pair) => pair).filter((pair) => lengthOf(given, pair) > 0);
}

/** Cuts the pairs into batches of at most `mostCells` cells, or of one pair. */
export function inBatches(text: DirectedCorpus, mostCells: number): PairBatch[] {
  const batches: PairBatch[] = [];
  for (let first = 0, firstCell = 0; first < text.pairs; ) {
    const cellStarts = new IntList();
    let cells = 0;
    let end = first;
    do {
      cellStarts.push(cells);
      cells += cellsOf(text, end++);
    } while (
      end < text.pairs &&
      end - first < mostCells &&
      cells + cellsOf(text, end) <= mostCells
    );
    cellStarts.push(cells);
    const part = (side: Side): Side => ({ ...side, starts: side.starts.subarray(first, end + 1) });
    if (cells > 0) {
      batches.push({
        ...text,
        pairs: end - first,
        given: part(text.given),
        generated: part(text.generated),
        weights: text.weights.subarray(first, end),
        cellStarts: cellStarts.toArray(),
        cells,
        firstCell,
      });
    }
    first = end;
    firstCell += cells;
  }
  return batches;
}
