import { total } from '../../core/arrays.js';
import type { FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import type { Summary } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import type { IterationForms } from '../shared/iterate.js';
import { gapQuery, observedSums } from '../shared/observed-sums.js';
import { normalize } from '../shared/spherical.js';
import { weightedMeans } from '../shared/weighted-sums.js';
import { medians, rankColumns } from './medians.js';
import { fuzzyPass, hostFuzzyPass } from './passes.js';
import { type FuzzyMoves, fuzzyOnDevice } from './tuned.js';

/** A column counts as at most this many times as wide as the clusters are. */
const MOST_SPREAD = 100;

/** The largest move over its column's spread, which is bounded so that one far row cannot loosen `tol`. */
function changeOf({ metric }: FuzzyJob, moves: FuzzyMoves): number {
  const { manhattan, scales, whitening } = metric ?? {};
  const meanDistance = moves.objective / total(moves.pulls);
  const bound = MOST_SPREAD * (manhattan ? meanDistance : Math.sqrt(meanDistance)) || Infinity;
  const inMetric = scales || whitening ? moves.largestRelativeMove : moves.largestMove;
  return Math.max(moves.largestRelativeMove, inMetric / bound);
}

function movesOf(
  job: FuzzyJob,
  moved: Float64Array,
  sums: FuzzyStatistics,
  { variance }: Summary,
): FuzzyMoves {
  const deviations = variance.map((value) => Math.sqrt(value) || Infinity);
  let [largestMove, largestRelativeMove] = [0, 0];
  for (let at = 0; at < moved.length; at++) {
    const move = Math.abs(moved[at] - job.centers[at]);
    largestMove = Math.max(largestMove, move);
    largestRelativeMove = Math.max(largestRelativeMove, move / deviations[at % job.columns]);
  }
  return { objective: sums.objective[0], pulls: sums.weight, largestMove, largestRelativeMove };
}

/** A pull this faint comes from a stranded centre or an extreme fuzziness, and is lost in float32. */
const FAINTEST_PULL = 1e-28;

function isFaint(pulls: Float64Array, { totalWeight }: Summary): boolean {
  return pulls.some((pull) => pull < FAINTEST_PULL * totalWeight);
}

export const fuzzyGapQuery = /* @__PURE__ */ gapQuery(hostFuzzyPass);

export async function fuzzySums(data: Rows, job: FuzzyJob): Promise<FuzzyStatistics> {
  if (data.summary.observed) return observedSums(data, fuzzyGapQuery, job);
  const sums = await data.sum(fuzzyPass, job);
  return data.backend.float32 && isFaint(sums.weight, data.summary)
    ? data.sum(hostFuzzyPass, job)
    : sums;
}

/**
 * Bezdek, "Pattern recognition with fuzzy objective function algorithms" (1981): memberships from the
 * centres, then c = Σw·u^m·x / Σw·u^m, or with Manhattan distances the weighted medians.
 */
export async function fuzzyIteration(
  data: Rows,
  forMedians?: MemoryRows,
): Promise<IterationForms<FuzzyJob>> {
  const { summary } = data;
  const ranked = forMedians && (await rankColumns(forMedians));
  return {
    async onHost(job) {
      const sums = await fuzzySums(data, job);
      const centers = ranked
        ? await medians(forMedians, ranked, job)
        : normalize(weightedMeans(job.centers, sums), job, summary.sphere);
      const moves = movesOf(job, centers, sums, summary);
      return {
        state: { ...job, centers },
        objective: moves.objective,
        change: changeOf(job, moves),
      };
    },
    onDevice: (job, target, mayBeFast) =>
      summary.sphere
        ? undefined
        : fuzzyOnDevice(job, target, summary, mayBeFast, (moves) =>
            isFaint(moves.pulls, summary) ? undefined : changeOf(job, moves),
          ),
  };
}
