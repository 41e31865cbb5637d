import { largest } from '../core/arrays.js';
import type { ReassignJob } from '../core/jobs.js';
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

export function noEntries(rows: number, columns: number): Entries {
  return {
    limits: new Float64Array(rows * LIMIT.length),
    copies: new Float64Array(rows * copyLength(columns)),
  };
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
    limits: limits.subarray(first * LIMIT.length, end * LIMIT.length),
    copies: copies.subarray(first * length, end * length),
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

interface Sharer {
  share<Numbers extends Values>(values: Numbers): Numbers;
}

/** Keeps some rows' bounds from one pass to the next. */
export class BoundsKeeper {
  /** The entries, once they are copies that the threads made. */
  shared?: Entries;
  private entries?: Entries;
  private last?: { readonly job: ReassignJob; readonly drift: Drift };
  private epoch = 0;
  private taken = false;

  constructor(private readonly rows: number) {}

  /** The bounds for a pass, until `giveBack`. There are none while another fit of an upload has them. */
  take(job: ReassignJob, pool?: Sharer): Bounds | undefined {
    if (this.taken) return undefined;
    const { count, columns, centers, before = centers } = job;
    let drift = this.driftAt(job);
    if (!drift) {
      this.entries?.limits.fill(0);
      this.entries?.copies.fill(0);
      this.epoch++;
      drift = noDrift(count);
    }
    this.entries ??= noEntries(this.rows, columns);
    if (pool) {
      const { limits, copies } = this.entries;
      this.entries = this.shared ??= { limits: pool.share(limits), copies: pool.share(copies) };
    }
    const now = driftAfter(drift, before, centers);
    this.last = { job, drift: now };
    this.taken = true;
    return { history: { before: drift, now, epoch: this.epoch }, entries: this.entries };
  }

  giveBack(): void {
    this.taken = false;
  }

  /** The drift at the job's centres `before`, unless it begins afresh. */
  private driftAt({ count, origin, before }: ReassignJob): Drift | undefined {
    if (!before || this.last?.job.count !== count) return undefined;
    const { job, drift } = this.last;
    const isAlike = origin.every((value, d) => value === job.origin[d]);
    return isAlike ? driftAfter(drift, job.centers, before) : undefined;
  }
}
