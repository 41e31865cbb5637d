import * as v from 'valibot';
import { combined, type SumPass } from '../../backends/pass.js';
import { dot, total } from '../../core/arrays.js';
import type { Centers, ExactSums, ReassignJob } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { centersWith, floats } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/reassign.js';
import type { Summary } from '../../data/table.js';
import type { Rows } from '../../sources/rows.js';
import { distanceCost } from '../shared/distances.js';

/** What the rows that have changed their centres add to each centre's sums, or take from them. */
export const reassignPass: SumPass<ReassignJob, ExactSums> = {
  name: 'reassign',
  jobSchema: ({ columns }) =>
    centersWith(columns, (count) => ({
      metric: v.optional(v.never()),
      origin: floats(columns),
      rounders: floats(2 * (columns + 1)),
      before: v.optional(floats(count * columns)),
    })),
  statistics: ({ count, columns }) => ({
    coarse: count * (columns + 1),
    fine: count * (columns + 1),
  }),
  cost: distanceCost,
  reference: reference.reassigned,
  plain: plain.reassigned,
  wasm: wasm.reassigned,
  isScreened: () => true,
  isExact: true,
  boundedJob: (job) => job,
};

/** Rounds terms to a grid on which they add exactly, if their magnitudes come to at most `bound`. */
function rounderFor(bound: number): number {
  return 3 * 2 ** Math.ceil(Math.log2(bound));
}

/** After Demmel and Nguyen, "Fast reproducible floating-point summation" (2013). */
function roundersOf({ rows, totalWeight, mean, variance }: Summary): Float64Array {
  // A column's mean magnitude is at most its root mean square.
  const sizes = Array.from(mean, (center, d) => Math.abs(center) + Math.sqrt(variance[d]));
  const coarse = [...sizes, 1].map((size) => rounderFor(totalWeight * size));
  // Each row leaves over at most half a step of the coarse grid.
  const fine = coarse.map((rounder) => rounderFor(rows * rounder * Number.EPSILON));
  return new Float64Array(coarse.concat(fine));
}

/** With fewer rows, summing them all takes no longer. */
const LEAST_ROWS = 4096;

/** A lighter cluster may be empty, or its rows may lie below the fine grid. */
const LEAST_SHARE = 1e-9;

/** The inertia is a difference of larger sums. Below this share of them, it has lost too many digits. */
const LEAST_INERTIA = 1e-5;

/** One of Lloyd's iterations. */
export interface Means {
  readonly centers: Float64Array;
  readonly weights: Float64Array;
  /** About the centres that it began with. */
  readonly inertia: number;
}

/**
 * Few rows change their centre in one iteration, so only those are summed again. No sum is rounded, so
 * the result does not depend on the iterations before, and a resumed fit matches an unbroken one.
 */
export class RunningSums {
  private readonly rounders: Float64Array;
  private last?: { readonly centers: Float64Array; readonly sums: ExactSums };

  private constructor(private readonly data: Rows) {
    this.rounders = roundersOf(data.summary);
  }

  /** If they pay for such centres on these rows. */
  static of(data: Rows, { count, metric }: Centers): RunningSums | undefined {
    const pays = data.keepsBounds && data.summary.rows >= LEAST_ROWS;
    return pays && !metric && count <= LIMITS.clusters ? new RunningSums(data) : undefined;
  }

  /** Returns nothing where only sums about each centre are accurate enough. */
  async meansAt(job: Centers): Promise<Means | undefined> {
    const { data, rounders, last } = this;
    const { origin } = data.frame;
    const moved = await data.sum(reassignPass, { ...job, origin, rounders, before: last?.centers });
    this.last = { centers: job.centers, sums: combined(reassignPass, last?.sums, moved) };
    return meansOf(this.last.sums, job, data.summary);
  }
}

function meansOf({ coarse, fine }: ExactSums, job: Centers, summary: Summary): Means | undefined {
  const { count, columns } = job;
  const { totalWeight, mean, variance } = summary;
  const centers = new Float64Array(count * columns);
  const weights = new Float64Array(count);
  // The rows' scatter about their mean, less that of the new centres, plus the centres' moves.
  let inertia = totalWeight * total(variance);
  for (let k = 0; k < count; k++) {
    const first = k * (columns + 1);
    weights[k] = coarse[first + columns] + fine[first + columns];
    if (!(weights[k] > LEAST_SHARE * totalWeight)) return undefined;
    let change = 0;
    for (let d = 0, at = k * columns; d < columns; d++, at++) {
      centers[at] = (coarse[first + d] + fine[first + d]) / weights[k];
      change += (centers[at] - job.centers[at]) ** 2 - (centers[at] - mean[d]) ** 2;
    }
    inertia += weights[k] * change;
  }
  const cancelled = total(variance) + dot(mean.map(Math.abs), variance.map(Math.sqrt));
  return inertia > LEAST_INERTIA * totalWeight * cancelled
    ? { centers, weights, inertia }
    : undefined;
}
