import { largest } from '../core/arrays.js';
import type { ReassignJob } from '../core/jobs.js';
import type { Values } from '../data/grid.js';

/** How far the centres have moved, summed over all the passes so far. */
export interface Drift {
  readonly own: Float64Array;
  /** The sum of each pass's longest move. */
  readonly longest: number;
}

/**
 * Hamerly, "Making k-means even faster" (2010). A row keeps its centre while that is nearer than any
 * other can have come. Bounds only save time: they never change a result.
 */
export interface Bounds {
  /** The drift at the job's centres `before`, and at its present ones. */
  readonly before: Drift;
  readonly now: Drift;
  /** Counts the times that the drift began again from 0. Entries from before the last are void. */
  readonly epoch: number;
  /** One entry for each row. It stays true however many passes leave it alone, and zeros are always true. */
  readonly entries: Float64Array;
}

/**
 * The fields of an entry: the row's centre; a distance to it that is not too short, less that centre's
 * drift; and one to all others that is not too long, plus the longest drift. The screen's copy of the
 * row follows, as its squared length and its 16-bit coordinates.
 */
export const ENTRY = { label: 0, upper: 1, lower: 2, rounded: 3 } as const;

export function entryLength(columns: number): number {
  return ENTRY.rounded + 1 + Math.ceil(columns / 4);
}

export function noDrift(count: number): Drift {
  return { own: new Float64Array(count), longest: 0 };
}

/** Rounded up. A move under 1e-150 may have a square of 0. */
function extended(drift: number, move: number): number {
  return (drift + move) * (1 + 1e-11) + 1e-150;
}

export function driftAfter({ own, longest }: Drift, from: Float64Array, to: Float64Array): Drift {
  const columns = to.length / own.length;
  const moves = new Float64Array(own.length);
  for (let k = 0, at = 0; k < moves.length; k++) {
    let square = 0;
    for (const end = at + columns; at < end; at++) square += (to[at] - from[at]) ** 2;
    moves[k] = Math.sqrt(square);
  }
  return {
    own: own.map((drift, k) => extended(drift, moves[k])),
    longest: extended(longest, largest(moves)),
  };
}

/** Keeps some rows' bounds from one pass to the next. */
export class BoundsKeeper {
  /** The entries, once they are a copy that the threads made. */
  shared?: Float64Array;
  private entries?: Float64Array;
  private last?: { readonly job: ReassignJob; readonly drift: Drift };
  private epoch = 0;
  private taken = false;

  constructor(private readonly rows: number) {}

  /** The bounds for a pass, until `giveBack`. There are none while another fit of an upload has them. */
  take(job: ReassignJob, pool?: { share<Numbers extends Values>(values: Numbers): Numbers }): Bounds | undefined {
    if (this.taken) return undefined;
    const { count, columns, centers, before = centers } = job;
    let drift = this.driftAt(job);
    if (!drift || !this.entries) {
      this.entries = this.entries?.fill(0) ?? new Float64Array(entryLength(columns) * this.rows);
      this.epoch++;
      drift = noDrift(count);
    }
    if (pool) this.entries = this.shared ??= pool.share(this.entries);
    this.last = { job, drift: driftAfter(drift, before, centers) };
    this.taken = true;
    return { entries: this.entries, before: drift, now: this.last.drift, epoch: this.epoch };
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
