import * as v from 'valibot';
import { combined, type SumPass } from '../../backends/pass.js';
import { total } from '../../core/arrays.js';
import type { CenterStatistics, Centers, Moments, ReassignJob } from '../../core/jobs.js';
import { centersWith, floats } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/reassign.js';
import type { Rows } from '../../sources/rows.js';
import { distanceCost } from '../shared/distances.js';
import { centerSumLengths } from '../shared/weighted-sums.js';

/**
 * What the rows that have changed their centres add to each centre's sums, or take from them.
 * `scatter` is one number for each centre: Σw·‖x − c‖².
 */
export const reassignPass: SumPass<ReassignJob, Moments> = {
  name: 'reassign',
  jobSchema: ({ columns }) =>
    centersWith(columns, (count) => ({
      metric: v.optional(v.never()),
      origin: floats(columns),
      before: v.optional(floats(count * columns)),
    })),
  statistics: (job) => ({ ...centerSumLengths(job), scatter: job.count }),
  cost: distanceCost,
  reference: reference.reassigned,
  plain: plain.reassigned,
  wasm: wasm.reassigned,
  isScreened: () => true,
  boundedJob: (job) => job,
};

/** The same rows' sums, about the centres `to`. */
function recentred(
  { weight, deviation, scatter }: Moments,
  from: Float64Array,
  to: Centers,
): Moments {
  const { count, columns, centers } = to;
  const moved = { weight: weight.slice(), deviation: deviation.slice(), scatter: scatter.slice() };
  for (let k = 0, at = 0; k < count; k++) {
    for (let d = 0; d < columns; d++, at++) {
      const move = centers[at] - from[at];
      moved.deviation[at] -= weight[k] * move;
      moved.scatter[k] -= move * (deviation[at] + moved.deviation[at]);
    }
  }
  return moved;
}

/** A sum that has fallen this far below its peak has lost three digits, and is made afresh. */
const MOST_FALL = 1000;

const CHECKED = ['weight', 'scatter'] as const;

/** Few rows change their centre in one of Lloyd's iterations, so only those are summed again. */
export class RunningSums {
  private last?: { readonly centers: Float64Array; readonly sums: Moments };
  private peaks = { weight: new Float64Array(0), scatter: new Float64Array(0) };

  constructor(private readonly data: Rows) {}

  /** What `lloydPass` gives, but for rounding. The caller may change it. */
  async at(centers: Centers): Promise<CenterStatistics> {
    const job = { ...centers, origin: this.data.frame.origin };
    const sums = (await this.updated(job)) ?? (await this.afresh(job));
    this.last = { centers: job.centers, sums };
    const objective = Float64Array.of(total(sums.scatter));
    return { weight: sums.weight.slice(), deviation: sums.deviation.slice(), objective };
  }

  private async afresh(job: ReassignJob): Promise<Moments> {
    const sums = await this.data.sum(reassignPass, job);
    this.peaks = { weight: sums.weight.slice(), scatter: sums.scatter.slice() };
    return sums;
  }

  private async updated(job: ReassignJob): Promise<Moments | undefined> {
    if (!this.last) return undefined;
    const { centers: before, sums: earlier } = this.last;
    const sums = recentred(earlier, before, job);
    this.raisePeaks(sums);
    combined(reassignPass, sums, await this.data.sum(reassignPass, { ...job, before }));
    this.raisePeaks(sums);
    const isSound = CHECKED.every((name) =>
      sums[name].every((sum, k) => MOST_FALL * sum >= this.peaks[name][k]),
    );
    return isSound ? sums : undefined;
  }

  private raisePeaks(sums: Moments): void {
    for (const name of CHECKED) {
      this.peaks[name] = this.peaks[name].map((peak, k) => Math.max(peak, sums[name][k]));
    }
  }
}
