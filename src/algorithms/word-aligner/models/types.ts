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
  /**
   * Whether the opposite direction shares the cells. It reads them column by column, and its own
   * empty word has a column before the m.
   */
  readonly mutual: boolean;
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

/** The pairs of words that meet. Row or column 0 is the empty word's, and w + 1 is word w's. */
export interface WordPairs {
  readonly rowStarts: Int32Array;
  /** Each entry's generated word, ascending within its row. */
  readonly columnOf: Int32Array;
}

/** Position i of n has weight exp(−tension·|i/n − j/m|) for position j of m, both counted from 1. */
export interface Diagonal {
  readonly tension: number;
  readonly nullProbability: number;
}

/** Each link is a jump from the one before it. See `jumps.ts`. */
export interface Markov {
  readonly jumps: Float64Array;
  readonly nullProbability: number;
}

/** How likely each position is before the words are seen. With neither, all are alike. */
export interface Prior {
  readonly diagonal?: Diagonal;
  readonly markov?: Markov;
}

/** One EM update. A cell's score is the product of its entries in the first `tables` tables. */
export interface Update {
  readonly tables: number;
  /** One for each direction. Two count a link by the product of their posteriors. */
  readonly priors: readonly Prior[];
  /** Above 0, the Dirichlet prior of variational Bayes. */
  readonly alpha: number;
}

/** Sums over the generated tokens. The derivatives are those of the expected log-likelihood by tension. */
export interface Evidence {
  logLikelihood: number;
  slope: number;
  curvature: number;
  /** The expected number of each jump. */
  readonly jumps: Float64Array;
}

/** What a trainer must be ready for. */
export interface Course {
  readonly direction: Direction;
  /** Model 2's second table. */
  readonly positions?: CellIndex;
  /** Whether some updates will be the HMM's. */
  readonly isChained: boolean;
}

/** Holds the tables between updates. They start with every entry equal. */
export interface Trainer {
  readonly words: WordPairs;
  /** Returns each direction's evidence. */
  update(update: Update): Promise<Evidence[]>;
  /** The words' probabilities, and then those of the positions or of the opposite direction. */
  tables(): Promise<Float32Array[]>;
}

/** A table with its values, for decoding. */
export interface FilledTable {
  readonly entryOf: Int32Array;
  readonly values: Float32Array;
}

/** The translation table. */
export interface WordTable extends WordPairs {
  /** For each direction. */
  readonly probabilities: readonly Float32Array[];
}

/** What decoding goes by. */
export interface Reading {
  readonly words: WordTable;
  /** Model 2's table for a part of the text. */
  readonly positions?: (batch: Bitext) => Promise<FilledTable>;
  /** One for each direction. */
  readonly priors: readonly Prior[];
  /** If given, links are chosen by the product of both directions' posteriors, which must exceed it. */
  readonly threshold?: number;
}

/** For each generated token: its best given position or −1, and its log-probability after those before it. */
export interface Decoded {
  readonly links: Int32Array;
  readonly logSums: Float64Array;
}

/** Word alignment's passes on one back end. */
export interface Engine {
  train<Result>(course: Course, work: (trainer: Trainer) => Promise<Result>): Promise<Result>;
  /** The text numbers its words as the table does, and has one more number for all unseen words. */
  decode(text: Direction, reading: Reading): Promise<Decoded[]>;
}

/** No probability is lower, an unseen pair's included, so that a product of two fits in float32. */
export const LEAST_PROBABILITY = 1e-18;

export function lengthOf({ starts }: Side, pair: number): number {
  return starts[pair + 1] - starts[pair];
}

/** How many columns of a pair's cells come before those of its generated tokens. */
export function emptyColumns({ mutual, nulls }: Direction): 0 | 1 {
  return mutual ? nulls : 0;
}

/** The direction itself, and the opposite one if that shares its cells. */
export function waysOf<Text extends Direction>(text: Text): Text[] {
  return text.mutual ? [text, { ...text, given: text.generated, generated: text.given }] : [text];
}

/** Room for each direction's results. */
export function undecoded(text: Direction): Decoded[] {
  return waysOf(text).map(({ generated: { tokens } }) => ({
    links: new Int32Array(tokens.length),
    logSums: new Float64Array(tokens.length),
  }));
}
