import type { Gaussians } from '../../core/passes.js';
import type { Rows } from '../../sources/rows.js';
import { type Control, iterate, type Outcome, type Step } from '../shared/iterate.js';
import { fusedPass } from './fused-pass.js';
import { type Mixture, toGaussians } from './mixture.js';
import { type MixtureSettings, shapeOf } from './options.js';
import { stagedPass } from './staged-pass.js';
import { estimate, maximize } from './update.js';

/** A mixture, and the mean log-likelihood of the E-step that it came from. */
export interface EmState {
  readonly mixture: Mixture;
  readonly lowerBound: number;
}

/** One E-step and one M-step. */
export async function emStep(
  data: Rows,
  gaussians: Gaussians,
  settings: MixtureSettings,
): Promise<EmState> {
  const { summary } = data;
  const { regCovar, pipeline } = settings;
  const shape = shapeOf(settings, summary.columns);
  const pass = pipeline === 'staged' ? stagedPass : fusedPass;
  const moments = await data.sum(pass, { gaussians, anchors: gaussians.means });
  let estimates = estimate(shape, moments, gaussians.means, regCovar, summary);
  if (estimates.movedFar) {
    const anchors = estimates.means;
    const again = await data.sum(pass, { gaussians, anchors });
    estimates = estimate(shape, again, anchors, regCovar, summary);
  }
  return {
    mixture: maximize(shape, estimates, regCovar, summary),
    lowerBound: moments.logLikelihood[0] / summary.totalWeight,
  };
}

/** Gains below this share of the likelihood are rounding errors, and show no trend. */
function noiseOf({ isFloat32 }: Rows, lowerBound: number): number {
  return (isFloat32 ? 1e-6 : 1e-12) * Math.max(Math.abs(lowerBound), 1);
}

/** How many iterations a fit looks ahead before it stops. */
const LOOK_AHEAD = 3;

/**
 * EM, until the lower bound changes by no more than `tol`. On a plateau the gains are as small, but
 * they do not go on shrinking, and then neither does the fit stop.
 */
export function expectationMaximization(
  data: Rows,
  first: EmState,
  settings: MixtureSettings,
  control: Control<EmState>,
): Promise<Outcome<EmState>> {
  const next = ({ mixture }: EmState): Promise<EmState> =>
    emStep(data, toGaussians(mixture), settings);
  const ahead: EmState[] = [];
  const isPlateau = async (state: EmState, change: number): Promise<boolean> => {
    let [last, lastGain] = [state, change];
    for (let i = 0; i < LOOK_AHEAD && lastGain > noiseOf(data, last.lowerBound); i++) {
      ahead[i] ??= await next(last);
      const gain = ahead[i].lowerBound - last.lowerBound;
      if (gain >= lastGain) return true;
      [last, lastGain] = [ahead[i], gain];
    }
    return false;
  };
  const step = async (before: EmState): Promise<Step<EmState>> => {
    const state = ahead.shift() ?? (await next(before));
    const change = Math.abs(state.lowerBound - before.lowerBound);
    const goesOn = change <= control.tol && (await isPlateau(state, change));
    return { state, objective: state.lowerBound, change: goesOn ? Infinity : change };
  };
  return iterate(first, step, control);
}
