import type { FitOptions } from '../../core/types.js';
import type { Scaling } from '../../data/scaling.js';
import type { Rows } from '../../sources/rows.js';
import { singularComponents } from '../gaussian-mixture/degeneracy.js';
import { type EmState, ExpectationMaximization } from '../gaussian-mixture/em.js';
import { mixtureReport } from '../gaussian-mixture/learn.js';
import { maximumLikelihood } from '../gaussian-mixture/maximum-likelihood.js';
import { type Mixture, type MixtureParameters, toParameters } from '../gaussian-mixture/mixture.js';
import { startsOf } from '../gaussian-mixture/start.js';
import { type MixtureState, mixtureState } from '../gaussian-mixture/state.js';
import { centersOf } from '../shared/distances.js';
import { bestOf, type Outcome } from '../shared/iterate.js';
import type { Batch, Learned } from '../shared/model.js';
import { type BayesianSettings, givenPrior, type Prior, toPriors } from './options.js';
import { bayesianHooks, type Posterior } from './posterior.js';

export interface BayesianState extends MixtureState {
  readonly mixture: Posterior;
}

export function bayesianState(state: EmState<Posterior>): BayesianState {
  const { mixture, lowerBound } = state;
  return {
    ...mixtureState(state, mixture.gaussians),
    mixture,
    describe: () => ({ ...toParameters(mixture), ...toPriors(mixture.prior, mixture), lowerBound }),
  };
}

/** The rows' covariance, with Bessel's correction. If it is singular, `regCovar` mends it. */
async function covarianceOf(data: Rows, settings: BayesianSettings): Promise<Float64Array> {
  const { summary } = data;
  const { mean, variance, columns, totalWeight, weightedRows } = summary;
  const fit = (regCovar: number): Promise<Mixture> =>
    maximumLikelihood(data, { ...settings, nComponents: 1, regCovar }).fromDivision(
      centersOf(mean, columns),
    );
  const bare = await fit(0);
  const isSingular = !variance.every(Boolean) || singularComponents(bare, 0, summary).length > 0;
  const { covariances } = isSingular ? await fit(settings.regCovar * columns) : bare;
  const rows = Math.max(totalWeight, weightedRows, 2);
  return covariances.map((entry) => (entry * rows) / (rows - 1));
}

/** Float32 blurs the lower bound by about this much for each row and column, which no `tol` can beat. */
const FLOAT32_BLUR = 1e-8;

/** A whole fit: variational inference from each start, and the best lower bound. */
export async function learnPosterior(
  data: Rows,
  settings: BayesianSettings,
  onProgress: FitOptions<MixtureParameters>['onProgress'],
  warmState: BayesianState | undefined,
  scaling: Scaling | undefined,
): Promise<Learned<BayesianState>> {
  const { summary, task } = data;
  const { maxIter, tol, nInit, meansInit } = settings;
  const given = givenPrior(settings, settings, summary.columns, scaling);
  const prior: Prior = {
    ...given,
    mean: given.mean ?? summary.mean,
    covariance: given.covariance ?? (await covarianceOf(data, settings)),
  };
  const em = new ExpectationMaximization(data, settings, bayesianHooks(settings, prior, summary));
  const blur = data.backend.float32 ? FLOAT32_BLUR * summary.totalWeight * summary.columns : 0;
  const report = mixtureReport(onProgress, maxIter, scaling, 0);
  const control = { maxIter, tol: tol && Math.max(tol, blur), task, report };
  const starts = startsOf(data, settings, scaling);
  let attempt = 0;
  const run = async (): Promise<Outcome<EmState<Posterior>>> =>
    em.run(
      warmState ?? {
        mixture: await em.fromDivision(await starts(attempt++)),
        lowerBound: -Infinity,
      },
      control,
    );
  const best = await bestOf(warmState || meansInit ? 1 : nInit, run, ({ objective }) => -objective);
  return {
    ...best,
    state: bayesianState(best.state),
    sizes: best.state.mixture.sizes,
    warnings: [],
  };
}

/** One iteration on a batch, for which the posterior of the earlier rows is the prior. */
export async function learnBatch(
  { data, state, earlier, scaling, onProgress }: Batch<BayesianState, MixtureParameters>,
  settings: BayesianSettings,
): Promise<Pick<Learned<BayesianState>, 'state' | 'sizes'>> {
  const { mixture } = state;
  const hooks = bayesianHooks(settings, mixture.prior, data.summary, {
    ...mixture,
    sizes: earlier,
  });
  const report = mixtureReport(onProgress, 1, scaling, 0);
  const em = new ExpectationMaximization(data, settings, hooks);
  const outcome = await em.run(state, { maxIter: 1, tol: 0, task: data.task, report });
  return { state: bayesianState(outcome.state), sizes: outcome.state.mixture.sizes };
}
