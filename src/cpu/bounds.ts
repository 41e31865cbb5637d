import type { Centers } from '../core/jobs.js';
import type { Bounds, Threads } from './blocks.js';

/** The drift once the centres have moved, rounded up. */
function driftAfter(drift: number, from: Float64Array, { columns, centers }: Centers): number {
  let longest = 0;
  for (let first = 0; first < centers.length; first += columns) {
    let square = 0;
    for (let at = first; at < first + columns; at++) square += (centers[at] - from[at]) ** 2;
    longest = Math.max(longest, square);
  }
  // A move under 1e-150 may have a square of 0.
  return (drift + Math.sqrt(longest)) * (1 + 1e-11) + 1e-150;
}

/** Keeps some rows' bounds from one pass to the next. */
export class BoundsKeeper {
  /** The entries, once they are a copy that the threads made. */
  shared?: Float64Array;
  private entries?: Float64Array;
  private centers?: Float64Array;
  private drift = 0;
  private epoch = 0;
  private taken = false;

  constructor(private readonly rows: number) {}

  /**
   * The bounds for a pass with these centres, until `giveBack`. There are none for the first pass, so
   * that a prediction or a stream's batch pays nothing, nor while another fit of an upload has them.
   */
  take(job: Centers, pool?: Threads): Bounds | undefined {
    if (this.taken) return undefined;
    const before = this.centers;
    this.centers = job.centers.slice();
    if (!before) return undefined;
    if (this.entries && before.length === job.centers.length) {
      this.drift = driftAfter(this.drift, before, job);
    } else {
      this.entries = this.entries?.fill(0) ?? new Float64Array(2 * this.rows);
      this.drift = 0;
      this.epoch++;
    }
    if (pool) this.entries = this.shared ??= pool.share(this.entries);
    this.taken = true;
    return { entries: this.entries, drift: this.drift, epoch: this.epoch };
  }

  giveBack(): void {
    this.taken = false;
  }
}
