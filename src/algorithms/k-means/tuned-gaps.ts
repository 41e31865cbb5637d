import type { Centers } from '../../core/jobs.js';
import type { Filling } from '../../data/filled.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { GAP_TERMS } from '../../kernels/wgsl/gaps/plan.js';
import { levelCenters, narrowSums, widenCenters } from '../../kernels/wgsl/on-demand.js';
import { isResolved, resolvesAllRows } from '../shared/filled-centers.js';
import { LEAST_SHARE } from '../shared/observed-sums.js';
import type { TunedIteration } from '../shared/tuned/device-iteration.js';
import { filledSumming, ownTarget } from '../shared/tuned/filled-summing.js';
import { labelling } from '../shared/tuned/scoring.js';
import { hardSumming, sumsFit } from '../shared/tuned/summing.js';
import { type LloydMoves, lloydOnDevice } from './tuned.js';

/** `lloydOnDevice` for rows with gaps, whose filled table is the `target`. */
export function lloydOnFilled(
  job: Centers,
  target: Target,
  filling: Filling,
  changeOf: (moves: LloydMoves) => number,
): TunedIteration<Centers> | undefined {
  const wide = { ...job, columns: target.frame.origin.length };
  const rows = { filling, float32: true };
  if (!sumsFit(wide, 'none') || !resolvesAllRows(rows)) return undefined;
  const summing = filledSumming(hardSumming(labelling(wide, target)), filling, {
    widen: [
      [widenCenters, job.count],
      [levelCenters, 1],
    ],
    narrow: (plan) => narrowSums({ ...plan, leastShare: LEAST_SHARE.float32 }),
  });
  const iteration = lloydOnDevice(job, ownTarget(target, filling), changeOf, { pass: summing });
  return (
    iteration && {
      ...iteration,
      review: (report) =>
        isResolved(report[0], report[GAP_TERMS.extra], rows) ? iteration.review(report) : undefined,
    }
  );
}
