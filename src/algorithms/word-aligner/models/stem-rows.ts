// The probabilities of `'best'`, row by row. The counts of a stem are summed just before its words
// need them, into one row that stays in the processor's cache, so no level has a table of its own.
import type { Task } from '../../../core/task.js';
import type { SortedByKey } from '../corpus/counting-sort.js';
import { ENTRIES_PER_TURN, type WordPairs } from '../corpus/word-pairs.js';
import { type Spellings, spellingPrior } from './spelling.js';
import { LEAST_PROBABILITY } from './types.js';

/** There are four levels, so their geometric mean takes two square roots. */
export const mean = (product: number): number => Math.sqrt(Math.sqrt(product));

/** The expected counts of pairs of whole words. */
export interface CountedPairs extends WordPairs {
  readonly counts: Float32Array;
}

/** The stems of one length. */
export interface Level {
  /** The rows of the counts, by their stems. */
  readonly relatives: SortedByKey;
  /** The stem of each column of the counts, and how many there can be. */
  readonly stemOf: Int32Array;
  readonly width: number;
  /** The stem of each row, and of each column, of the pairs that are asked for. */
  readonly asked: readonly Int32Array[];
}

/** Word pairs that are to get their probabilities, and all that it takes. */
export interface StemJob {
  readonly table: CountedPairs;
  readonly levels: readonly Level[];
  readonly pairs: WordPairs;
  /** The rows of `pairs`, with those of each stem together. */
  readonly order: Int32Array;
  /** What divides the counts of each row, and those of each column. */
  readonly totals: readonly Float64Array[];
  /** This is added to every count. */
  readonly added: number;
  /** Each pair's factor for spelling. They are written first if `spellings` is given. */
  readonly factors: Float32Array;
  readonly spellings?: Spellings;
  /** Takes the results of each direction. */
  readonly probabilities: readonly Float32Array[];
}

/** Zeroing this many sums in a row takes as long as looking one up. */
const FILLED_PER_ENTRY = 16;

/** One stem's counts, with each stem of the other side. */
class StemRow {
  readonly sums: Float64Array;
  private stem = -1;
  private entries = 0;

  constructor(
    private readonly table: CountedPairs,
    private readonly level: Level,
  ) {
    this.sums = new Float64Array(level.width);
  }

  turnTo(row: number): void {
    const stem = this.level.asked[0][row];
    if (stem === this.stem) return;
    if (FILLED_PER_ENTRY * this.entries > this.sums.length) this.sums.fill(0);
    else if (this.entries > 0) this.sum(false);
    this.stem = stem;
    this.sum(true);
  }

  /** Adds the counts of the stem's words, or clears the sums that they went into. */
  private sum(adds: boolean): void {
    const { sums, stem } = this;
    const { rowStarts, columnOf, counts } = this.table;
    const { relatives, stemOf } = this.level;
    this.entries = 0;
    for (let k = relatives.starts[stem]; k < relatives.starts[stem + 1]; k++) {
      const start = rowStarts[relatives.order[k]];
      const end = rowStarts[relatives.order[k] + 1];
      if (adds) for (let at = start; at < end; at++) sums[stemOf[columnOf[at]]] += counts[at];
      else for (let at = start; at < end; at++) sums[stemOf[columnOf[at]]] = 0;
      this.entries += end - start;
    }
  }
}

function writeFactors(
  { pairs: { rowStarts, columnOf }, factors }: StemJob,
  factorOf: ReturnType<typeof spellingPrior>,
  row: number,
): void {
  for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++)
    factors[at] = factorOf(row, columnOf[at]);
}

function writeRow(job: StemJob, stems: readonly StemRow[], row: number): void {
  const { pairs, totals, added, factors } = job;
  const { rowStarts, columnOf } = pairs;
  const [a, b, c, d] = stems.map(({ sums }) => sums);
  const [inA, inB, inC, inD] = job.levels.map(({ asked }) => asked[1]);
  const [forward, opposite] = job.probabilities;
  const [ofRow, ofColumns] = [totals[0][row], totals[1]];
  for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
    const column = columnOf[at];
    const short = (a[inA[column]] + added) * (b[inB[column]] + added);
    const count = factors[at] * mean(short * (c[inC[column]] + added) * (d[inD[column]] + added));
    forward[at] = Math.max(count / ofRow, LEAST_PROBABILITY);
    opposite[at] = Math.max(count / ofColumns[column], LEAST_PROBABILITY);
  }
}

/** Does the rows that begin from `first` up to `end`, counting entries in the job's order. */
export async function writeProbabilities(
  job: StemJob,
  task: Task,
  first = 0,
  end = Infinity,
): Promise<void> {
  const { order, spellings } = job;
  const { rowStarts } = job.pairs;
  const stems = job.levels.map((level) => new StemRow(job.table, level));
  const factorOf = spellings && spellingPrior(spellings);
  for (let k = 0, passed = 0, nextTurn = first; k < order.length && passed < end; k++) {
    if (passed >= nextTurn) {
      await task.checkpoint();
      nextTurn = passed + ENTRIES_PER_TURN;
    }
    const row = order[k];
    const length = rowStarts[row + 1] - rowStarts[row];
    if (length > 0 && passed >= first) {
      if (factorOf) writeFactors(job, factorOf, row);
      for (const stem of stems) stem.turnTo(row);
      writeRow(job, stems, row);
    }
    passed += length;
  }
}
