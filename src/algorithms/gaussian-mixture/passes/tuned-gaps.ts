import { total } from '../../../core/arrays.js';
import type { Gaussians } from '../../../core/jobs.js';
import type { Filling } from '../../../data/filled.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import { GAP_TERMS } from '../../../kernels/wgsl/gaps/plan.js';
import { narrowMoments, widenGaussians } from '../../../kernels/wgsl/on-demand.js';
import type { TunedIteration } from '../../shared/tuned/device-iteration.js';
import { filledSumming, ownTarget } from '../../shared/tuned/filled-summing.js';
import { scoringOf } from '../../shared/tuned/scoring.js';
import { softSumming } from '../../shared/tuned/soft-summing.js';
import { sumsFit } from '../../shared/tuned/summing.js';
import { ROOT_TAU } from '../noise.js';
import { filledGaussians, MOST_CANCELLED } from './filled.js';
import { type DeviceFacts, type Maximized, mixtureOnDevice } from './tuned.js';

/** What the device leaves out of the mean log-likelihood, since it takes its levels in the frame's units. */
function levelOfUnits({ table: { observed, totalWeight }, marked, frame }: Filling): number {
  const missed = (d: number): number => 1 - (observed?.[d] ?? totalWeight) / totalWeight;
  return total(marked.map((d) => missed(d) * Math.log(frame.unit[d] * ROOT_TAU)));
}

/** `mixtureOnDevice` for rows with gaps, whose filled table is the `target`. */
export function mixtureOnFilled<State>(
  gaussians: Gaussians,
  target: Target,
  filling: Filling,
  facts: DeviceFacts,
  maximized: Maximized<State>,
): TunedIteration<State> | undefined {
  const wide = filledGaussians(gaussians, { filling, float32: true })?.gaussians;
  if (!wide || !sumsFit(wide, 'diagonal')) return undefined;
  const summingOf: typeof softSumming = ({ plan: { measure, fold, keepsScores } }, ...rest) => {
    const scoring = scoringOf(measure, fold, wide, target, { keepsScores });
    return filledSumming(softSumming(scoring, ...rest), filling, {
      widen: [[widenGaussians, gaussians.columns]],
      narrow: (plan) => narrowMoments({ ...plan, mostCancelled: MOST_CANCELLED.float32 }),
    });
  };
  const iteration = mixtureOnDevice(
    gaussians,
    ownTarget(target, filling),
    { ...facts, gaps: { wide, summingOf } },
    maximized,
  );
  const level = levelOfUnits(filling);
  return (
    iteration && {
      ...iteration,
      review(report) {
        const verdict = report[GAP_TERMS.doubts] === 0 ? iteration.review(report) : undefined;
        return typeof verdict === 'object'
          ? { ...verdict, objective: verdict.objective + level }
          : verdict;
      },
    }
  );
}
