/** What word alignment's passes take and give. */

/** One language's half of a corpus, as word numbers. */
export interface Side {
  readonly words: readonly string[];
  readonly tokens: Int32Array;
  /** Where each pair's tokens begin, and where the last one's end. A skipped pair has none. */
  readonly starts: Int32Array;
}

/**
 * Pairs in one direction: each of the m `generated` tokens comes from one of the n `given` ones, or
 * from the empty word. A cell is one such candidate. A pair's cells form `nulls` + n rows of m.
 */
export interface Bitext {
  readonly pairs: number;
  readonly given: Side;
  readonly generated: Side;
  /** 1 if there is an empty word. It comes first. */
  readonly nulls: 0 | 1;
  readonly weights: Float64Array;
  /** Where each pair's cells begin, and where the last one's end. */
  readonly cellStarts: Int32Array;
}

/** The corpus in one direction, before its cells are laid out. */
export type Direction = Omit<Bitext, 'cellStarts'>;

/** How cells point into a table of probabilities, whose rows each sum to 1. */
export interface CellIndex {
  readonly entryOf: Int32Array;
  readonly rowStarts: Int32Array;
}

/** Position i of n has weight exp(−tension·|i/n − j/m|) for position j of m, both counted from 1. */
export interface Diagonal {
  readonly tension: number;
  readonly nullProbability: number;
}

/** One EM update. A cell's score is the product of its entries in the first `tables` tables. */
export interface Update {
  readonly tables: number;
  readonly diagonal?: Diagonal;
  /** Above 0, the Dirichlet prior of variational Bayes. */
  readonly alpha: number;
}

/** Sums over the generated tokens. The derivatives are those of the expected log-likelihood by tension. */
export interface Evidence {
  logLikelihood: number;
  slope: number;
  curvature: number;
}

/** Holds the tables between updates. They start with every entry equal. */
export interface Trainer {
  update(update: Update): Promise<Evidence>;
  tables(): Promise<Float32Array[]>;
}

/** A table with its values, for decoding. */
export interface FilledTable {
  readonly entryOf: Int32Array;
  readonly values: Float32Array;
}

/** For each generated token: its best given position or −1, and the logarithm of its cells' sum. */
export interface Decoded {
  readonly links: Int32Array;
  readonly logSums: Float64Array;
}

/** Word alignment's passes on one back end. */
export interface Engine {
  /** The most cells to decode at once. */
  readonly batchCells: number;
  train<Result>(
    direction: Direction,
    indices: readonly CellIndex[],
    work: (trainer: Trainer) => Promise<Result>,
  ): Promise<Result>;
  decode(bitext: Bitext, tables: readonly FilledTable[], diagonal?: Diagonal): Promise<Decoded>;
}

/** No probability is lower, an unseen pair's included, so that a product of two fits in float32. */
export const LEAST_PROBABILITY = 1e-18;

export function lengthOf({ starts }: Side, pair: number): number {
  return starts[pair + 1] - starts[pair];
}
