import type { TunedForm } from '../../backends/pass.js';
import { largest } from '../../core/arrays.js';
import type { FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { CENTER_REPORT } from '../../kernels/wgsl/layout.js';
import { moveCenters } from '../../kernels/wgsl/on-demand.js';
import {
  columnThreads,
  deviceIteration,
  readPage,
  reported,
  type TunedIteration,
} from '../shared/tuned/device-iteration.js';
import { PackedParameters } from '../shared/tuned/parameters.js';
import {
  hasTunedMetric,
  readShares,
  repaysFastForm,
  rowForm,
  scoringOf,
} from '../shared/tuned/scoring.js';
import { softSumming } from '../shared/tuned/soft-summing.js';
import { isUnsuited, LEAST_SHARES_A_ROW, repaysSplitting } from '../shared/tuned/split-scoring.js';
import { type Summing, sumForm, sumsFit } from '../shared/tuned/summing.js';
import { weightedMeans } from '../shared/weighted-sums.js';

/** The entries of the terms that the fold of memberships sums. */
const TERMS = { objective: 0, crispness: 1, remeasured: 2 } as const;

/** u^m can be as small as K^−m in every row, so it is lifted back into float32's range by e to this power. */
export function liftOf({ fuzziness, count }: FuzzyJob): number {
  return Math.min(fuzziness * Math.log(count), Math.log(1e12));
}

/** The sums of u^m keep their digits on tensor cores only if its range is within this. */
const MOST_SPLIT_RANGE = 1 / (2 * LEAST_SHARES_A_ROW);

function summingFor(
  job: FuzzyJob,
  target: Target,
  mayBeFast: boolean,
): { summing: Summing; parameters: PackedParameters } | undefined {
  if (!hasTunedMetric(job) || !sumsFit(job, 'none')) return undefined;
  const isPlain = job.fuzziness === 2;
  const settings = { exponent: 1 / (job.fuzziness - 1), power: job.fuzziness, lift: liftOf(job) };
  const largestShare = Math.exp(settings.lift);
  const { count, columns, fuzziness } = job;
  // Beside a far outlier, the other rows' distances would fall below `LEAST_DISTANCE`.
  const isFast = mayBeFast && !target.frame.tooWide && repaysFastForm(job, target);
  const isSplit =
    isFast &&
    count ** fuzziness <= MOST_SPLIT_RANGE &&
    repaysSplitting({ columns, second: 'none' }, count, target);
  const plainPull = isFast ? 'quickPull' : 'plainPull';
  const fold = isPlain ? 'plainMemberships' : 'memberships';
  const scoring = scoringOf(isFast ? 'dot' : 'distance', fold, job, target, {
    keepsScores: true,
    isSplit,
    settings,
  });
  return {
    summing: softSumming(scoring, isPlain ? plainPull : 'pull', 'none', {
      anchored: !isFast,
      largestShare,
    }),
    parameters: new PackedParameters(scoring.plan, target.frame, job),
  };
}

export function tunedMemberships(
  job: FuzzyJob,
  target: Target,
): TunedForm<Float64Array> | undefined {
  if (!hasTunedMetric(job)) return undefined;
  const settings = { exponent: 1 / (job.fuzziness - 1), power: 1, lift: 0 };
  const scoring = scoringOf('distance', 'memberships', job, target, {
    keepsScores: true,
    runs: 1,
    settings,
  });
  const parameters = new PackedParameters(scoring.plan, target.frame, job);
  return rowForm(scoring, parameters, (tile, scored) =>
    readShares(tile, scoring, scored, 'membership'),
  );
}

export function tunedFuzzyPass(
  job: FuzzyJob,
  target: Target,
): TunedForm<FuzzyStatistics> | undefined {
  const tuned = summingFor(job, target, false);
  if (!tuned) return undefined;
  const { summing, parameters } = tuned;
  const lower = Math.exp(-liftOf(job));
  return sumForm(summing, parameters, ({ weight, deviation }, terms) => ({
    weight: weight.map((sum) => sum * lower),
    deviation: deviation.map((sum) => sum * lower),
    objective: Float64Array.of(terms[TERMS.objective] * parameters.longest ** 2 * lower),
    crispness: Float64Array.of(terms[TERMS.crispness]),
  }));
}

/** What an iteration did, from which follows whether to stop. */
export interface FuzzyMoves {
  readonly objective: number;
  /** Σw·u^m for each centre. */
  readonly pulls: Float64Array;
  /** The largest move of a coordinate, in the data's units and in its column's standard deviations. */
  readonly largestMove: number;
  readonly largestRelativeMove: number;
}

/** If more of the rows than this lie close to a centre, the exact form is the faster. */
const MOST_REMEASURED = 1 / 16;

/** `changeOf` gives undefined for an update that float32 cannot be trusted with. */
export function fuzzyOnDevice(
  job: FuzzyJob,
  target: Target,
  { variance, totalWeight, weightedRows }: Summary,
  mayBeFast: boolean,
  changeOf: (moves: FuzzyMoves) => number | undefined,
): TunedIteration<FuzzyJob> | undefined {
  const tuned = summingFor(job, target, mayBeFast);
  if (!tuned) return undefined;
  const { summing, parameters } = tuned;
  const scale = Math.exp(-liftOf(job)) * target.weightUnit;
  parameters.setColumnFacts(
    'perDeviation',
    variance.map((value, d) => (value > 0 ? target.frame.unit[d] / Math.sqrt(value) : 0)),
  );
  const update = { shader: moveCenters, threads: columnThreads(job.columns, target) };
  return {
    ...deviceIteration(summing, parameters, update),
    review(report) {
      const pulls = reported(report, CENTER_REPORT.weight).map((sum) => sum * scale);
      const leastPull = summing.scoring.splitTiles
        ? LEAST_SHARES_A_ROW * weightedRows * target.weightUnit
        : 0;
      if (
        isUnsuited(summing.scoring, report, weightedRows) ||
        pulls.some((pull) => pull < leastPull)
      )
        return 'unsuited';
      if (report[TERMS.remeasured] * target.weightUnit > MOST_REMEASURED * totalWeight)
        return undefined;
      const objective = report[TERMS.objective] * scale * parameters.longest ** 2;
      const change = changeOf({
        objective,
        pulls,
        largestMove: largest(reported(report, CENTER_REPORT.largestMove)) * parameters.longest,
        largestRelativeMove: largest(reported(report, CENTER_REPORT.largestRelativeMove)),
      });
      return change === undefined ? undefined : { objective, change };
    },
    stateOf(page) {
      const { moments, anchors } = readPage(page, summing, target);
      return { ...job, centers: weightedMeans(anchors, moments) };
    },
  };
}
