import { largest, range } from '../../../core/arrays.js';
import type { Gaussians } from '../../../core/jobs.js';
import type { Frame } from '../../../data/frame.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import { repaysFastForm } from '../../shared/tuned/scoring.js';
import { repaysSplitting } from '../../shared/tuned/split-scoring.js';
import { flatComponents } from '../mixture.js';
import { MOST_SQUARED_MOVE } from '../update.js';

/** How a mixture's iteration runs on a device. The update checks each bound anew. */
export interface IterationForm {
  /** Whether densities are measured by Wx − Wμ. */
  readonly isShifted: boolean;
  /** Whether both halves of the pass are products of split half floats. */
  readonly isSplit: boolean;
  /** Whether moments are summed about the means, rather than the origin. */
  readonly anchored: boolean;
  /** If the device may whiten components, and repeat an iteration for them, those that it begins with. */
  readonly whitened?: readonly number[];
}

/** Up to this distance, Wx − Wμ is within a thousandth of a standard deviation of W(x − μ). */
export const FARTHEST_SHIFT = 2 ** 14;

/** Among this many components, one is likely to collapse. */
const MANY = 64;

/** A multiply-add in the host's update takes as long as this many of a fast GPU's. */
const HOST_SLOWNESS = 2 ** 10;

/** How far each mean lies from the origin, in its own standard deviations. */
function distancesOf(
  { count, columns, dense, means, factors }: Gaussians,
  { origin }: Frame,
): Float64Array {
  const distances = new Float64Array(count);
  for (let m = 0; m < count; m++) {
    let farthest = 0;
    for (let d = 0, own = m * columns; d < columns; d++, own++) {
      // A dense factor has entries for column d from its row d on.
      let factor = dense ? 0 : factors[own];
      for (let row = d; dense && row < columns; row++) {
        factor = Math.max(factor, Math.abs(factors[(m * columns + row) * columns + d]));
      }
      farthest = Math.max(farthest, Math.abs(means[own] - origin[d]) * factor);
    }
    distances[m] = farthest;
  }
  return distances;
}

/** A component this much narrower than a column loses the digits of its own rows' scores. */
const NARROW = 6;

/** Within these, neither a coefficient nor the bound on a score's terms overflows. */
const MOST_SPLIT = { factor: 1e10, mean: 2 ** 10 } as const;

/** Whether tensor cores are likely to get most scores right at first sight. */
function suitsSplitting({ count, columns, means, factors }: Gaussians, frame: Frame): boolean {
  const { origin, unit } = frame;
  const size = factors.length / count;
  const steepest = new Float64Array(count);
  for (let m = 0, at = 0; m < count; m++) {
    for (let i = 0; i < size; i++, at++) {
      steepest[m] = Math.max(steepest[m], Math.abs(factors[at]) * unit[i % columns]);
    }
  }
  const isWithinRange = (mean: number, at: number): boolean =>
    Math.abs(mean - origin[at % columns]) <= MOST_SPLIT.mean * unit[at % columns];
  return (
    steepest.filter((factor) => factor > NARROW).length <= count / 2 &&
    largest(steepest) <= MOST_SPLIT.factor &&
    means.every(isWithinRange)
  );
}

export function iterationForm(
  gaussians: Gaussians,
  target: Target,
  { mayBeFast, mayWhiten }: Record<'mayBeFast' | 'mayWhiten', boolean>,
): IterationForm {
  const { count, columns, dense, factors, collinear } = gaussians;
  const flat = flatComponents(gaussians);
  const repaysSplit = repaysSplitting(
    { columns, second: dense ? 'dense' : 'diagonal' },
    count,
    target,
  );
  if (!repaysSplit && !repaysFastForm({ count, columns: factors.length / count }, target)) {
    return {
      isShifted: false,
      isSplit: false,
      anchored: true,
      whitened: collinear ? flat : undefined,
    };
  }
  // These bounds leave the means some room to move.
  const distances = distancesOf(gaussians, target.frame);
  const far = range(count).filter((m) => distances[m] ** 2 > MOST_SQUARED_MOVE / 2);
  const anchored = !mayBeFast || far.length > (mayWhiten ? count / 2 : 0);
  const isSplit = repaysSplit && !anchored && suitsSplitting(gaussians, target.frame);
  const isShifted = !dense && !isSplit && largest(distances) <= FARTHEST_SHIFT / 2;
  const whitened = anchored ? flat : [...flat, ...far];
  // Where the host's update is quick, it takes the first component that needs whitening.
  const hostWork = HOST_SLOWNESS * factors.length * (dense ? columns : 8);
  const whitens =
    whitened.length > 0 || !mayBeFast || count >= MANY || hostWork >= target.traits.fastFormWork;
  return { isShifted, isSplit, anchored, whitened: mayWhiten && whitens ? whitened : undefined };
}

/** The means, or the origin where tuned shaders may sum about that. The update checks how far the means lie from either. */
export function quickestAnchors(gaussians: Gaussians, target?: Target): Float64Array {
  const { columns, means, collinear } = gaussians;
  const facts = { mayBeFast: true, mayWhiten: false };
  if (!target || collinear || iterationForm(gaussians, target, facts).anchored) return means;
  const anchors = new Float64Array(means.length);
  for (let at = 0; at < anchors.length; at += columns) anchors.set(target.frame.origin, at);
  return anchors;
}
