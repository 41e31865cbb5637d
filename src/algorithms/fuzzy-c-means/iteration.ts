import { total } from '../../core/arrays.js';
import type { CenterSums, FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import type { Summary } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import type { Step } from '../shared/iterate.js';
import { medians, rankColumns } from './medians.js';
import { fuzzyPass, hostFuzzyPass } from './passes.js';

/** c = Σw·u^m·x / Σw·u^m. A centre that no row pulls stays where it is. */
function means({ columns, centers }: FuzzyJob, { weight, deviation }: CenterSums): Float64Array {
  const moved = centers.slice();
  for (let k = 0; k < weight.length; k++) {
    if (weight[k] === 0) continue;
    for (let at = k * columns; at < (k + 1) * columns; at++) moved[at] += deviation[at] / weight[k];
  }
  return moved;
}

/** The largest move of a coordinate, over its column's spread. */
function largestMove(from: Float64Array, to: Float64Array, spreads: Float64Array): number {
  let most = 0;
  for (let at = 0; at < from.length; at++)
    most = Math.max(most, Math.abs(to[at] - from[at]) / spreads[at % spreads.length]);
  return most;
}

/** A column counts as at most this many times as wide as the clusters are. */
const MOST_SPREAD = 100;

/** The columns' standard deviations, but bounded, so that one far row cannot loosen `tol`. */
function spreadsOf({ variance }: Summary, job: FuzzyJob, sums: FuzzyStatistics): Float64Array {
  const { manhattan, scales, whitening } = job.metric ?? {};
  const meanDistance = sums.objective[0] / total(sums.weight);
  const bound = MOST_SPREAD * (manhattan ? meanDistance : Math.sqrt(meanDistance)) || Infinity;
  return variance.map((value) => {
    const deviation = Math.sqrt(value) || Infinity;
    return Math.min(deviation, scales || whitening ? bound * deviation : bound);
  });
}

/** A pull this faint comes from a stranded centre or an extreme fuzziness, and is lost in float32. */
const FAINTEST_PULL = 1e-28;

export async function fuzzySums(data: Rows, job: FuzzyJob): Promise<FuzzyStatistics> {
  const sums = await data.sum(fuzzyPass, job);
  const isFaint = sums.weight.some((pull) => pull < FAINTEST_PULL * data.summary.totalWeight);
  return isFaint && data.backend.float32 ? data.sum(hostFuzzyPass, job) : sums;
}

/** One iteration: memberships from the centres, then centres from the memberships. */
export async function fuzzyStep(
  data: Rows,
  forMedians?: MemoryRows,
): Promise<(job: FuzzyJob) => Promise<Step<FuzzyJob>>> {
  const ranked = forMedians && (await rankColumns(forMedians));
  return async (job) => {
    const sums = await fuzzySums(data, job);
    const centers = ranked ? await medians(forMedians, ranked, job) : means(job, sums);
    const change = largestMove(job.centers, centers, spreadsOf(data.summary, job, sums));
    return { state: { ...job, centers }, objective: sums.objective[0], change };
  };
}
