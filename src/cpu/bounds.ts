import { largest } from '../core/arrays.js';
import type { Centers, ReassignJob } from '../core/jobs.js';
import type { Values } from '../data/grid.js';

/**
 * How far the centres have moved in all the passes so far: the sum of each pass's longest move, and then
 * each centre's own sum.
 */
export type Drift = Float64Array;

/** What a pass is told of the centres' past. */
export interface History {
  /** The drift at the job's centres `before`, and at its present ones. */
  readonly before: Drift;
  readonly now: Drift;
  /** Counts the times that the drift began again from 0. Entries from before the last are void. */
  readonly epoch: number;
  /** Of this pass, and of the last one if that labelled the rows by the centres `before`. */
  readonly stamp: number;
  readonly oldStamp?: number;
}

/** What some rows keep between passes. It stays true while passes leave it alone, and zeros are true. */
export interface Entries {
  /**
   * N×3: the row's centre; a distance to it that is not too short, less that centre's drift; and one to
   * all others that is not too long, plus the longest drift.
   */
  readonly limits: Float64Array;
  /** The screen's copy of each row: its squared length, and its 16-bit coordinates. */
  readonly copies: Float64Array;
  /** What a narrow job keeps in place of those: each row's label, plus the stamp of its pass. */
  readonly marks: Float32Array;
}

/**
 * Hamerly, "Making k-means even faster" (2010). A row keeps its centre while that is nearer than any
 * other can have come. Bounds only save time: they never change a result.
 */
export interface Bounds {
  readonly history: History;
  readonly entries: Entries;
}

export const LIMIT = { label: 0, upper: 1, lower: 2, length: 3 } as const;

export function copyLength(columns: number): number {
  return 1 + Math.ceil(columns / 4);
}

const MOST_NARROW = 320;

/** Whether scoring a row against every centre takes less time than keeping bounds. */
export function isNarrow({ count, columns }: Centers): boolean {
  return count * (columns + 2) <= MOST_NARROW;
}

/** Stamps lie further apart than a narrow job's labels, and float32 holds their sums exactly. */
function stampOf(turn: number): number {
  return 256 * (1 + (turn % 65_000));
}

export function noEntries(rows: number, job: Centers): Entries {
  const bounded = isNarrow(job) ? 0 : rows;
  return {
    limits: new Float64Array(bounded * LIMIT.length),
    copies: new Float64Array(bounded * copyLength(job.columns)),
    marks: new Float32Array(rows - bounded),
  };
}

/** Those of the rows from `first` to `end`, not copied. */
export function entriesBetween(
  { limits, copies, marks }: Entries,
  columns: number,
  first: number,
  end: number,
): Entries {
  const length = copyLength(columns);
  return {
    limits: limits.subarray(first * LIMIT.length, end * LIMIT.length),
    copies: copies.subarray(first * length, end * length),
    marks: marks.subarray(first, end),
  };
}

export function noDrift(count: number): Drift {
  return new Float64Array(1 + count);
}

/** Rounded up. A move under 1e-150 may have a square of 0. */
function extended(drift: number, move: number): number {
  return (drift + move) * (1 + 1e-11) + 1e-150;
}

export function driftAfter(drift: Drift, from: Float64Array, to: Float64Array): Drift {
  const moves = new Float64Array(drift.length - 1);
  const columns = (to.length / moves.length) | 0;
  for (let k = 0, at = 0; k < moves.length; k++) {
    let square = 0;
    for (const end = at + columns; at < end; at++) square += (to[at] - from[at]) ** 2;
    moves[k] = Math.sqrt(square);
  }
  const longest = largest(moves);
  return drift.map((sum, at) => extended(sum, at === 0 ? longest : moves[at - 1]));
}

function areEqual(a: Float64Array, b: Float64Array): boolean {
  return a.length === b.length && a.every((value, at) => value === b[at]);
}

interface Sharer {
  share<Numbers extends Values>(values: Numbers): Numbers;
  recycle(copy: Values): void;
}

/** Keeps some rows' bounds from one pass to the next. */
export class BoundsKeeper {
  private entries?: Entries;
  /** The threads that the entries are copies for. */
  private sharer?: Sharer;
  private last?: { readonly job: ReassignJob; readonly drift: Drift };
  private epoch = 0;
  private turn = 0;
  private taken = false;

  constructor(private readonly rows: number) {}

  /** The bounds for a pass, until `giveBack`. There are none while another fit of an upload has them. */
  take(job: ReassignJob, pool?: Sharer): Bounds | undefined {
    if (this.taken) return undefined;
    const { count, centers, before = centers } = job;
    const isNext = job.before && this.last && areEqual(job.before, this.last.job.centers);
    let drift = this.driftAt(job);
    if (!drift) {
      this.release();
      this.epoch++;
      drift = noDrift(count);
    }
    this.entries ??= noEntries(this.rows, job);
    if (pool && !this.sharer) {
      const { limits, copies, marks } = this.entries;
      this.entries = isNarrow(job)
        ? { limits, copies, marks: pool.share(marks) }
        : { limits: pool.share(limits), copies: pool.share(copies), marks };
      this.sharer = pool;
    }
    const now = driftAfter(drift, before, centers);
    const oldStamp = isNext ? stampOf(this.turn) : undefined;
    const stamp = stampOf(++this.turn);
    this.last = { job, drift: now };
    this.taken = true;
    return {
      history: { before: drift, now, epoch: this.epoch, stamp, oldStamp },
      entries: this.entries,
    };
  }

  release(): void {
    const { entries, sharer } = this;
    const copies = entries ? [entries.limits, entries.copies, entries.marks] : [];
    for (const copy of copies) if (copy.length > 0) sharer?.recycle(copy);
    this.entries = this.sharer = undefined;
  }

  giveBack(): void {
    this.taken = false;
  }

  /** The drift at the job's centres `before`, unless it begins afresh. */
  private driftAt({ count, origin, before }: ReassignJob): Drift | undefined {
    if (!before || this.last?.job.count !== count) return undefined;
    const { job, drift } = this.last;
    return areEqual(origin, job.origin) ? driftAfter(drift, job.centers, before) : undefined;
  }
}
