import { roundUp } from '../core/arrays.js';
import type { Form } from './blocks.js';

/**
 * How a pass cuts the rows into blocks. It depends on neither the clock nor the number of threads, so
 * the sums have the same bits in every run.
 */
export interface Plan {
  readonly form: Form;
  /** The rows of a block. */
  readonly step: number;
  readonly mostBlocksAMessage: number;
}

/** The other forms keep N×K numbers for a block, and take a few milliseconds over this much work. */
const PLAIN = { work: 2 ** 22, rows: 4096, blocksAMessage: 8 } as const;

/** Less work than this is not worth a block's setting up, or a message. */
const LEAST_WORK = 2 ** 20;
/** Some tens of milliseconds. */
const MOST_WORK = 2 ** 25;

/** A block of fewer rows spends much of its time on copying the job and the sums. */
const ENOUGH_ROWS = 512;
/** But no block may hold a thread for longer than this takes. */
const MOST_WORK_FOR_ROWS = 2 ** 27;

/** The narrowest jobs would get blocks so long that their sums lose digits. This divides a stream's batch. */
const NARROW_ROWS = 2 ** 14;

/** Numbers of blocks that the usual numbers of threads share evenly. More come in multiples of these. */
const EVEN_COUNTS = [16, 8, 4, 2];
/** This suits 3, 6 and 12 threads too, but it triples the adding up, so its blocks must be long. */
const FINE = { count: 48, rows: 8192 } as const;

/** The threads among which a pass with exact sums is cut. */
export interface Sharers {
  readonly count: number;
  /** Whether each block costs a message. */
  readonly needMessages: boolean;
}

/** Bounds spare most of the work, so a block needs this much to be worth its message, or its setting up. */
const LEAST_BOUNDED_WORK = { withMessage: 2 ** 21, without: 2 ** 16 } as const;
/** A block's limits and lists stay in the cache. */
const MOST_BOUNDED_ROWS = 2 ** 15;

/** Few blocks, since one thread adds up their sums, but enough to keep every thread busy. */
function tunedStep(rows: number, work: number, sharers?: Sharers): number {
  const enough = Math.min(ENOUGH_ROWS, Math.ceil(MOST_WORK_FOR_ROWS / work));
  const [shortest, longest] = [LEAST_WORK, MOST_WORK].map((all) => Math.max(all / work, enough));
  const needed = Math.ceil(rows / (sharers ? Math.min(longest, MOST_BOUNDED_ROWS) : longest));
  if (sharers) {
    const least = LEAST_BOUNDED_WORK[sharers.needMessages ? 'withMessage' : 'without'];
    const worthwhile = Math.max(Math.floor(rows / Math.max(least / work, 2 * enough)), needed);
    return roundUp(rows / Math.min(roundUp(needed, sharers.count), worthwhile), 8);
  }
  if (shortest > NARROW_ROWS) return NARROW_ROWS;
  const counts = rows >= FINE.count * FINE.rows ? [FINE.count, ...EVEN_COUNTS] : EVEN_COUNTS;
  const even = counts.find((count) => rows / count >= shortest) ?? 1;
  return roundUp(rows / roundUp(needed, even), 8);
}

/** A screen does eight multiply-adds in the time of one, but each row is also read a few times. */
export function screenedWork(work: number, columns: number): number {
  return work / 8 + 4 * (columns + 8);
}

/** For a pass that spends `work` multiply-adds on each row. Only one with exact sums gives `sharers`. */
export function planOf(form: Form, rows: number, work: number, sharers?: Sharers): Plan {
  if (form !== 'wasm') {
    const step = Math.min(Math.ceil(PLAIN.work / work), PLAIN.rows);
    return { form, step, mostBlocksAMessage: PLAIN.blocksAMessage };
  }
  const step = tunedStep(rows, work, sharers);
  return { form, step, mostBlocksAMessage: Math.ceil(MOST_WORK / (step * work)) };
}
