import type { DirectedCorpus } from '../corpus/bitext.js';
import type { CellIndex } from '../corpus/position-index.js';
import type { WordPairs } from '../corpus/word-pairs.js';

/**
 * fast_align's prior. A link of position j of m to position i of n has the weight exp(−tension·|i/n
 * − j/m|). Both positions count from 1.
 */
export interface DiagonalPrior {
  readonly tension: number;
  readonly nullProbability: number;
}

/** The HMM's prior, in which each link is a jump from the one before it. See `jumps.ts`. */
export interface MarkovPrior {
  readonly jumps: Float64Array;
  readonly nullProbability: number;
}

/** How likely each position is before the words are seen. With neither, all are alike. */
export interface AlignmentPrior {
  readonly diagonal?: DiagonalPrior;
  readonly markov?: MarkovPrior;
}

/** The parameters of one EM update, other than the tables. */
export interface EmUpdate {
  /** Model 2 starts with updates of Model 1, which leave its table of positions alone. */
  readonly usePositions: boolean;
  /** Each direction has a prior. With two, a link counts as the product of its two posteriors. */
  readonly priors: readonly AlignmentPrior[];
  /** If this is above 0, the M-step is variational Bayes with this Dirichlet prior. */
  readonly alpha: number;
  /** Takes the place of the word table's M-step: it turns the counts into each direction's probabilities. */
  readonly estimate?: (counts: Float32Array) => Promise<readonly Float32Array[]>;
}

/**
 * Sums over the generated tokens. `slope` and `curvature` describe how the expected log-likelihood
 * changes with the tension.
 */
export interface AlignmentStatistics {
  logLikelihood: number;
  slope: number;
  curvature: number;
  /** The expected number of each jump. */
  readonly jumps: Float64Array;
}

/** What a trainer lays out before its first update. */
export interface TrainingSetup {
  readonly text: DirectedCorpus;
  /** Only Model 2 has a table of positions. */
  readonly positions?: CellIndex;
  readonly isHmm: boolean;
  /** Word pairs that the table gets beside those of the text. The trainer overwrites them. */
  readonly known?: WordPairs;
}

/** Holds the tables between updates, until it is released. Every entry starts at 1. */
export interface Trainer {
  readonly words: WordPairs;
  /** Runs an E-step and the tables' M-step, and returns the statistics of each direction. */
  update(update: EmUpdate): Promise<AlignmentStatistics[]>;
  /** Reads the word table or the position table, once for each direction that shares it. */
  probabilities(table: 'words' | 'positions'): Promise<Float32Array[]>;
  /** Replaces a table's probabilities. */
  write(table: 'words' | 'positions', probabilities: readonly Float32Array[]): Promise<void>;
  /** From now on, the word table's counts start from these in each update. */
  setPrior(counts: Float32Array): Promise<void>;
  release(): void;
}

/** A table and its index. Cell c has its probability at `values[entryOf[c] * stride]`. */
export interface CellLookup {
  readonly entryOf: Int32Array;
  readonly values: Float32Array | Float64Array;
  readonly stride: number;
}

/** The translation table. */
export interface WordTable extends WordPairs {
  /** Each direction has its own probabilities for the same entries. */
  readonly probabilities: readonly Float32Array[];
  /** `'best'` aligns by its expected counts, and has probabilities only to show: the forward ones. */
  readonly counts?: Float32Array;
}

/** The parts of a fitted model that decoding needs. */
export interface DecodingModel {
  readonly words: WordTable;
  readonly positions?: PositionTable;
  /** Each direction has a prior. */
  readonly priors: readonly AlignmentPrior[];
  /** If given, links are chosen by the product of both directions' posteriors, which must exceed it. */
  readonly threshold?: number;
}

/**
 * Each generated token's best given position, or −1 for none, and its log-probability given the
 * tokens before it.
 */
export interface TokenLinks {
  readonly links: Int32Array;
  readonly logSums: Float64Array;
  /** If given, the CPU adds each pair's n × m posteriors, under the number of its first token. */
  readonly posteriors?: Map<number, Float64Array>;
}

/** Word alignment's passes on one back end. */
export interface AlignmentEngine {
  startTraining(setup: TrainingSetup): Promise<Trainer>;
  /**
   * Fills `decoded` for each direction. The text must use the table's numbers for its words, and
   * the next number for unseen words.
   */
  decode(text: DirectedCorpus, model: DecodingModel, decoded: TokenLinks[]): Promise<void>;
}

/**
 * No probability is lower than this, even that of an unseen pair of words, so the product of two
 * still fits in float32.
 */
export const LEAST_PROBABILITY = 1e-18;

/** Model 2's a(i | j, n, m), laid out as `indexPositions` has it. */
export interface PositionTable {
  readonly shapes: Int32Array;
  readonly probabilities: Float32Array;
}
