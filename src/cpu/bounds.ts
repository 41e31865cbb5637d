import { indexOfLargest, largest } from '../core/arrays.js';
import type { ReassignJob } from '../core/jobs.js';
import type { Values } from '../data/grid.js';

/**
 * For each centre, the most that its rows' leads can have shrunk in all the passes so far. A pass adds
 * the centre's own move, and the longest move of another.
 */
export type Drift = Float64Array;

/** What a pass is told of the centres' past. */
export interface History {
  /** The drift at the job's centres `before`, and at its present ones. */
  readonly before: Drift;
  readonly now: Drift;
  /** Counts the times that the drift began again from 0. Entries from before the last are void. */
  readonly epoch: number;
}

/** What some rows keep between passes. It stays true while passes leave it alone, and zeros are true. */
export interface Entries {
  /**
   * The drift up to which a row keeps its centre: the drift when it was last measured, plus its lead
   * then over the next nearest. The lowest twelve bits hold the centre's label.
   */
  readonly limits: Float64Array;
  /** The screen's copy of each row: its length, and its 16-bit coordinates. */
  readonly copies: Float64Array;
}

/**
 * Hamerly, "Making k-means even faster" (2010). A row keeps its centre while that is nearer than any
 * other can have come. Bounds only save time: they never change a result.
 */
export interface Bounds {
  readonly history: History;
  readonly entries: Entries;
}

export function copyLength(columns: number): number {
  return 1 + Math.ceil(columns / 4);
}

export function noEntries(rows: number, columns: number): Entries {
  return { limits: new Float64Array(rows), copies: new Float64Array(rows * copyLength(columns)) };
}

/** Those of the rows from `first` to `end`, not copied. */
export function entriesBetween(
  { limits, copies }: Entries,
  columns: number,
  first: number,
  end: number,
): Entries {
  const length = copyLength(columns);
  return {
    limits: limits.subarray(first, end),
    copies: copies.subarray(first * length, end * length),
  };
}

export function noDrift(count: number): Drift {
  return new Float64Array(count);
}

/** Rounded up. A move under 1e-150 may have a square of 0. */
function extended(drift: number, move: number): number {
  return (drift + move) * (1 + 1e-11) + 1e-150;
}

export function driftAfter(drift: Drift, from: Float64Array, to: Float64Array): Drift {
  const moves = new Float64Array(drift.length);
  const columns = (to.length / moves.length) | 0;
  for (let k = 0, at = 0; k < moves.length; k++) {
    let square = 0;
    for (const end = at + columns; at < end; at++) square += (to[at] - from[at]) ** 2;
    moves[k] = Math.sqrt(square);
  }
  const fastest = indexOfLargest(moves);
  const longest = moves[fastest];
  moves[fastest] = 0;
  // The fastest centre's rows can be gained on only by the second fastest.
  moves[fastest] = largest(moves);
  return drift.map((sum, k) => extended(sum, moves[k] + longest));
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
  private taken = false;

  constructor(private readonly rows: number) {}

  /** The bounds for a pass, until `giveBack`. There are none while another fit of an upload has them. */
  take(job: ReassignJob, pool?: Sharer): Bounds | undefined {
    if (this.taken) return undefined;
    const { count, centers, before = centers } = job;
    let drift = this.driftAt(job);
    if (!drift) {
      this.release();
      this.epoch++;
      drift = noDrift(count);
    }
    this.entries ??= noEntries(this.rows, job.columns);
    if (pool && !this.sharer) {
      const { limits, copies } = this.entries;
      this.entries = { limits: pool.share(limits), copies: pool.share(copies) };
      this.sharer = pool;
    }
    const now = driftAfter(drift, before, centers);
    this.last = { job, drift: now };
    this.taken = true;
    return {
      history: { before: drift, now, epoch: this.epoch },
      entries: this.entries,
    };
  }

  release(): void {
    const { entries, sharer } = this;
    if (entries) for (const copy of [entries.limits, entries.copies]) sharer?.recycle(copy);
    this.entries = this.sharer = undefined;
  }

  giveBack(): void {
    this.taken = false;
  }

  /** The drift at the job's centres `before`, unless it begins afresh. */
  private driftAt({ count, origin, before }: ReassignJob): Drift | undefined {
    if (!before || this.last?.job.count !== count) return undefined;
    const { job, drift } = this.last;
    if (!areEqual(origin, job.origin)) return undefined;
    return before === job.centers ? drift : driftAfter(drift, job.centers, before);
  }
}
