// What the threads of a crew share, and what each of them does with it.
import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import { type BoundedRows, type CpuForms, runBlocks, type Span } from '../blocks.js';

export const SIGNAL = {
  /** Changes when there is a new pass, or a new shift. */
  bell: 0,
  /** Changes when the helpers are to leave. */
  shift: 1,
  /** How many of the pass's blocks are not done yet. */
  pending: 2,
  hasBefore: 3,
  length: 4,
} as const;

/** Its large arrays lie in shared memory. The job and the rows' history are rewritten for each pass. */
export interface Board {
  readonly rows: BoundedRows;
  readonly job: ReassignJob & { readonly before: Float64Array };
  readonly span: Span;
  /** How many threads work at it. The leader has seat 0. */
  readonly seats: number;
  readonly signals: Int32Array;
  /** For each block, 1 until a thread claims it. */
  readonly open: Int32Array;
  readonly sums: ExactSums;
  /** For each stripe of the sums, 1 while a thread adds to it. */
  readonly locks: Int32Array;
}

/** Threads add to different stripes of this many sums at once. */
export const STRIPE = 256;

/** A message that has a thread help with a crew's passes until the shift ends. */
export interface HelperOrder {
  readonly pass: string;
  readonly board: Board;
  readonly seat: number;
  readonly shift: number;
}

/** How a thread waits: it looks this many times, and then sleeps for at most this long. */
interface Patience {
  readonly spins: number;
  readonly milliseconds: number;
}

/** A thread takes longer to wake than a small pass takes. After a long wait, messages cost little more. */
export const EAGER: Patience = { spins: 2 ** 15, milliseconds: 20 };
/** For a helper that keeps finding no block left. There may be more threads than free cores. */
const IDLE: Patience = { ...EAGER, spins: 0 };
/** Nothing wakes a thread that waits for a lock. It sleeps only to let the holder run. */
const BRIEF: Patience = { spins: 2 ** 10, milliseconds: 0.05 };

/** Waits for a word to leave `value`, and says whether it did. */
export function changes(
  words: Int32Array,
  at: number,
  value: number,
  { spins, milliseconds }: Patience,
): boolean {
  for (let spin = 0; spin < spins; spin++) if (Atomics.load(words, at) !== value) return true;
  return Atomics.wait(words, at, value, milliseconds) !== 'timed-out';
}

/** A seat begins with the same blocks in each pass, which are then in its cache. */
export function claim({ open, seats }: Board, seat: number): number | undefined {
  const home = Math.floor((seat * open.length) / seats);
  for (let n = 0; n < open.length; n++) {
    const block = (home + n) % open.length;
    if (Atomics.load(open, block) && Atomics.exchange(open, block, 0)) return block;
  }
  return undefined;
}

function addSums(
  { sums: { coarse, fine }, locks, seats }: Board,
  seat: number,
  part: ExactSums,
): void {
  const home = Math.floor((seat * locks.length) / seats);
  for (let n = 0; n < locks.length; n++) {
    const stripe = (home + n) % locks.length;
    const end = Math.min((stripe + 1) * STRIPE, coarse.length);
    while (Atomics.exchange(locks, stripe, 1)) changes(locks, stripe, 1, BRIEF);
    for (let at = stripe * STRIPE; at < end; at++) {
      coarse[at] += part.coarse[at];
      fine[at] += part.fine[at];
    }
    Atomics.store(locks, stripe, 0);
  }
}

export function markDone({ signals }: Board): void {
  if (Atomics.sub(signals, SIGNAL.pending, 1) === 1) Atomics.notify(signals, SIGNAL.pending);
}

/** Adds one more block to the sums, and says whether there was one left. */
export function takeBlock(
  pass: CpuForms<ReassignJob, ExactSums>,
  board: Board,
  seat: number,
): boolean {
  const { rows, job, span, signals } = board;
  const block = claim(board, seat);
  if (block === undefined) return false;
  const first = block * span.step;
  const end = Math.min(first + span.step, span.end);
  const before = signals[SIGNAL.hasBefore] ? job.before : undefined;
  addSums(board, seat, runBlocks(pass, rows, { ...job, before }, { ...span, first, end })[0]);
  markDone(board);
  return true;
}

/** Takes blocks of each pass, until the shift ends or no pass comes. */
export function help(
  pass: CpuForms<ReassignJob, ExactSums>,
  { board, seat, shift }: HelperOrder,
): void {
  const { signals } = board;
  for (let misses = 0; ; misses++) {
    const bell = Atomics.load(signals, SIGNAL.bell);
    while (takeBlock(pass, board, seat)) misses = 0;
    if (Atomics.load(signals, SIGNAL.shift) !== shift) return;
    // It may have been late only because it slept, so it is eager again after 1, 2, 4, 8… misses.
    if (!changes(signals, SIGNAL.bell, bell, misses & (misses - 1) ? IDLE : EAGER)) return;
  }
}
