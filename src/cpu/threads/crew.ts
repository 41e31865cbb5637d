import { range } from '../../core/arrays.js';
import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { Task } from '../../core/task.js';
import type { BoundedRows, NamedLoop, Span } from '../blocks.js';
import {
  type Board,
  changes,
  claim,
  EAGER,
  type HelperOrder,
  markDone,
  SIGNAL,
  STRIPE,
  takeBlock,
} from './board.js';

/** What a crew needs of the threads. */
interface Hirer {
  readonly count: number;
  share(values: Float64Array): Float64Array;
  /** Resolves when the thread has left, even by an error. */
  hire(crew: Crew, order: HelperOrder): Promise<void>;
}

function sharedWords(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * length));
}

/**
 * Runs one k-means fit's passes on this thread and on helpers. A round of messages takes longer than
 * many such passes, so the helpers stay, and watch a board in shared memory. Their sums are exact, so
 * whoever is free takes the next block, and nobody waits for a helper that has not come yet.
 */
export class Crew {
  /** The shared memory of the job and of the sums. */
  readonly numbers: Float64Array;
  private readonly board: Board;
  /** Each one's shift while it stays, and what settles when it has left. */
  private readonly helpers: { shift?: number; left?: Promise<void> }[];

  constructor(
    private readonly pool: Hirer,
    private readonly pass: NamedLoop<ReassignJob, ExactSums>,
    rows: BoundedRows,
    job: ReassignJob,
    span: Span,
  ) {
    const { count, columns, centers, rounders } = job;
    const blocks = Math.ceil(span.end / span.step);
    const seats = Math.min(pool.count, blocks);
    const sumsLength = count * (columns + 1);
    this.numbers = pool.share(new Float64Array(4 * sumsLength + rounders.length));
    let top = 0;
    const take = (length: number): Float64Array => this.numbers.subarray(top, (top += length));
    const history = { ...rows.bounds.history, before: take(count), now: take(count) };
    this.board = {
      rows: { ...rows, bounds: { ...rows.bounds, history } },
      job: {
        ...job,
        centers: take(centers.length),
        before: take(centers.length),
        rounders: take(rounders.length),
      },
      span,
      seats,
      signals: sharedWords(SIGNAL.length),
      open: sharedWords(blocks),
      sums: { coarse: take(sumsLength), fine: take(sumsLength) },
      locks: sharedWords(Math.ceil(sumsLength / STRIPE)),
    };
    this.helpers = range(seats - 1).map(() => ({}));
  }

  /** Returns nothing if a helper has failed in the middle of a block. */
  async sum(rows: BoundedRows, job: ReassignJob, task: Task): Promise<ExactSums | undefined> {
    const { board, helpers } = this;
    this.post(rows, job);
    this.fillSeats();
    try {
      while (takeBlock(this.pass, board, 0)) await task.checkpoint();
    } finally {
      // Even after an abort, helpers write to the bounds, whose memory is about to be used again.
      while (claim(board, 0) !== undefined) markDone(board);
      if (!this.endsSoon()) {
        this.dismiss();
        await Promise.all(helpers.map(async ({ left }) => left));
      }
    }
    const { coarse, fine } = board.sums;
    return this.pending > 0 ? undefined : { coarse: coarse.slice(), fine: fine.slice() };
  }

  /** Frees the helpers for other messages, once the present pass has no more blocks for them. */
  dismiss(): void {
    Atomics.add(this.board.signals, SIGNAL.shift, 1);
    this.ring();
  }

  private get pending(): number {
    return Atomics.load(this.board.signals, SIGNAL.pending);
  }

  private post(
    { bounds: { history } }: BoundedRows,
    { centers, before, rounders }: ReassignJob,
  ): void {
    const { rows, job, signals, open, sums } = this.board;
    rows.bounds.history.before.set(history.before);
    rows.bounds.history.now.set(history.now);
    job.centers.set(centers);
    job.rounders.set(rounders);
    if (before) job.before.set(before);
    sums.coarse.fill(0);
    sums.fine.fill(0);
    signals[SIGNAL.hasBefore] = before ? 1 : 0;
    signals[SIGNAL.pending] = open.length;
    for (let block = 0; block < open.length; block++) Atomics.store(open, block, 1);
    this.ring();
  }

  private ring(): void {
    Atomics.add(this.board.signals, SIGNAL.bell, 1);
    Atomics.notify(this.board.signals, SIGNAL.bell);
  }

  private fillSeats(): void {
    const { board, pass } = this;
    const shift = board.signals[SIGNAL.shift];
    this.helpers.forEach((helper, n) => {
      if (helper.shift === shift) return;
      helper.shift = shift;
      helper.left = this.pool
        .hire(this, { pass: pass.name, board, seat: 1 + n, shift })
        .then(() => {
          if (helper.shift === shift) helper.shift = undefined;
        });
    });
  }

  /** Waits for the last blocks, but holds this thread only for a short while. */
  private endsSoon(): boolean {
    for (let { pending } = this; pending > 0; { pending } = this) {
      if (!changes(this.board.signals, SIGNAL.pending, pending, EAGER)) return false;
    }
    return true;
  }
}
