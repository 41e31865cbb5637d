// The probabilities of `'best'`, row by row. The counts of a stem are summed just before its words
// need them, into one row that stays in the processor's cache, so no level has a table of its own.
import type { Task } from '../../../core/task.js';
import type { SortedByKey } from '../corpus/counting-sort.js';
import { eachRow, type WordPairs } from '../corpus/word-pairs.js';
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
  /** The stem of each column of the counts. */
  readonly stemOf: Int32Array;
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

/** Makes the function that gives the counts of a row's stem, by the stems of the columns. */
function stemCounter(
  { rowStarts, columnOf, counts }: CountedPairs,
  { relatives: { order, starts }, stemOf, asked }: Level,
): (row: number) => Float64Array {
  const sums = new Float64Array(stemOf.length + 1);
  let [stem, entries] = [-1, 0];
  /** Adds the counts of the stem's words, or clears the sums that they went into. */
  const sum = (adds: boolean): void => {
    entries = 0;
    for (let k = starts[stem]; k < starts[stem + 1]; k++) {
      const start = rowStarts[order[k]];
      const end = rowStarts[order[k] + 1];
      if (adds) for (let at = start; at < end; at++) sums[stemOf[columnOf[at]]] += counts[at];
      else for (let at = start; at < end; at++) sums[stemOf[columnOf[at]]] = 0;
      entries += end - start;
    }
  };
  return (row) => {
    if (stem !== asked[0][row]) {
      if (FILLED_PER_ENTRY * entries > sums.length) sums.fill(0);
      else if (entries > 0) sum(false);
      stem = asked[0][row];
      sum(true);
    }
    return sums;
  };
}

function writeFactors(
  { pairs: { rowStarts, columnOf }, factors }: StemJob,
  factorOf: ReturnType<typeof spellingPrior>,
  row: number,
): void {
  for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++)
    factors[at] = factorOf(row, columnOf[at]);
}

function writeRow(job: StemJob, [a, b, c, d]: readonly Float64Array[], row: number): void {
  const { pairs, totals, added, factors } = job;
  const { rowStarts, columnOf } = pairs;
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
export function writeProbabilities(
  job: StemJob,
  task: Task,
  first = 0,
  end = Infinity,
): Promise<void> {
  const { order, spellings } = job;
  const { rowStarts } = job.pairs;
  const counters = job.levels.map((level) => stemCounter(job.table, level));
  const factorOf = spellings && spellingPrior(spellings);
  const starts = new Int32Array(order.length + 1);
  order.forEach((row, k) => {
    starts[k + 1] = starts[k] + rowStarts[row + 1] - rowStarts[row];
  });
  return eachRow(starts, task, (k, start, next) => {
    if (start === next || start < first || start >= end) return;
    const row = order[k];
    if (factorOf) writeFactors(job, factorOf, row);
    const sums = counters.map((countsOf) => countsOf(row));
    writeRow(job, sums, row);
  });
}
