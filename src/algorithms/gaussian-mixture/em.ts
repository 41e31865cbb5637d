import type { Rows } from '../../backends/rows.js';
import { concatenate, total } from '../../core/arrays.js';
import type { Gaussians } from '../../core/passes.js';
import type { Random } from '../../core/random.js';
import { symmetric } from '../../core/triangular.js';
import { centersOf } from '../distances.js';
import { type Control, iterate, type Outcome, type Step } from '../iterate.js';
import { lloyd } from '../k-means/lloyd.js';
import { LLOYD_DEFAULTS } from '../k-means/options.js';
import { randomRows } from '../sampling.js';
import { kMeansPlusPlus } from '../seeding.js';
import { fusedPass } from './fused-pass.js';
import { isDense, type Mixture, toGaussians } from './mixture.js';
import { givenStart, type MixtureSettings, shapeOf } from './options.js';
import { stagedPass } from './staged-pass.js';
import { estimate, maximize } from './update.js';

/** A mixture, and the mean log-likelihood of the E-step that it came from. */
export interface EmState {
  readonly mixture: Mixture;
  readonly lowerBound: number;
}

/** One E-step and one M-step. */
async function emStep(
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

/** Equal, round Gaussians, so that each row belongs wholly to the nearest of `means`. */
function nearestOf(means: Float64Array, { summary }: Rows, dense: boolean): Gaussians {
  const { columns, variance } = summary;
  const count = means.length / columns;
  // Narrower than the data, so that gaps far below its spread do not underflow.
  const sharpness = 1e6 / (Math.sqrt(total(variance)) || 1);
  const factor = dense
    ? symmetric(columns, (i, j) => (i === j ? sharpness : 0))
    : new Float64Array(columns).fill(sharpness);
  const factors = concatenate(new Array<Float64Array>(count).fill(factor));
  const offsets = new Float64Array(count);
  return { count, columns, dense, means, factors, offsets, collinear: false, hard: true };
}

async function startingCenters(
  data: Rows,
  { nComponents, initParams }: MixtureSettings,
  givenMeans: Float64Array | undefined,
  random: Random,
): Promise<Float64Array> {
  if (!givenMeans && initParams === 'randomFromData') return randomRows(data, nComponents, random);
  const seeds = givenMeans ?? (await kMeansPlusPlus(data, nComponents, random));
  if (!givenMeans && initParams === 'k-means++') return seeds;
  const first = centersOf(seeds, data.summary.columns);
  return (await lloyd(data, first, { ...LLOYD_DEFAULTS, task: data.task })).state.centers;
}

/** What the user gave, and for the rest, the moments of a hard division of the rows. */
export async function start(
  data: Rows,
  settings: MixtureSettings,
  random: Random,
): Promise<EmState> {
  const { columns } = data.summary;
  const { weights, means, covariances } = givenStart(settings, columns);
  const shape = shapeOf(settings, columns);
  const lowerBound = -Infinity;
  if (weights && means && covariances) {
    return { mixture: { ...shape, weights, means, covariances }, lowerBound };
  }
  const centers = await startingCenters(data, settings, means, random);
  const found = (await emStep(data, nearestOf(centers, data, isDense(shape.type)), settings))
    .mixture;
  const mixture = {
    ...shape,
    weights: weights ?? found.weights,
    means: means ?? found.means,
    covariances: covariances ?? found.covariances,
  };
  return { mixture, lowerBound };
}

/** EM, until the lower bound changes by no more than `tol`. */
export function expectationMaximization(
  data: Rows,
  first: EmState,
  settings: MixtureSettings,
  control: Control<EmState>,
): Promise<Outcome<EmState>> {
  const step = async ({ mixture, lowerBound }: EmState): Promise<Step<EmState>> => {
    const state = await emStep(data, toGaussians(mixture), settings);
    return { state, objective: state.lowerBound, change: Math.abs(state.lowerBound - lowerBound) };
  };
  return iterate(first, step, control);
}
