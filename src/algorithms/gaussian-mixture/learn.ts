import { total } from '../../core/arrays.js';
import type { FitOptions, Warning } from '../../core/types.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Rows } from '../../sources/rows.js';
import { type Control, type Deferred, reportTo } from '../shared/iterate.js';
import type { Batch, Learned } from '../shared/model.js';
import { COVARIANCE_MODELS } from './covariance-models.js';
import { degeneracyWarnings } from './degeneracy.js';
import { type EmState, ExpectationMaximization } from './em.js';
import { gaussianHooks, maximumLikelihood, meritOf } from './maximum-likelihood.js';
import { allWeights, type Mixture, type MixtureParameters, toParameters } from './mixture.js';
import { startsWithNoise } from './noise-start.js';
import type { MixtureSettings } from './options.js';
import { pooledWith } from './pooling.js';
import { type Starts, start, startKinds, startsOf } from './start.js';
import { type MixtureState, mixtureState } from './state.js';
import { inDataUnits } from './units.js';
import type { Estimates } from './update.js';

const STAGED_WITHOUT_GPU: Warning = {
  code: 'fallback',
  message:
    "pipeline 'staged' needs a GPU back end, so the CPU computed the same result. See backends().",
};

export function mixtureReport(
  onProgress: FitOptions<MixtureParameters>['onProgress'],
  maxIter: number,
  scaling: Scaling | undefined,
  stretch: number,
): Control<Deferred<EmState>>['report'] {
  const report = reportTo(onProgress, maxIter, async (state: Deferred<EmState>) =>
    toParameters(inDataUnits((await state()).mixture, scaling)),
  );
  return (iteration, step) => report?.(iteration, { ...step, objective: step.objective - stretch });
}

/** The model takes a whole row's stretch off the lower bound, of which the gaps had none. */
function stateOf(
  { mixture, lowerBound }: EmState,
  scaling: Scaling | undefined,
  stretch: number,
): MixtureState {
  return mixtureState({ mixture, lowerBound: lowerBound + (logStretch(scaling) - stretch) });
}

/** A start that is only on trial gets at most this many iterations to show that it beats the finished fit. */
const TRIAL_ITERATIONS = 5;

/** It must win by this much log-likelihood for each row. Less could be the same optimum again. */
const CLEAR_GAIN = 0.01;

/** A start that has lost under this many covariance models gets no trial under another. */
const MOST_LOSSES = 2;

export interface LearningOptions {
  /** An earlier fit to go on from. */
  readonly warmState?: EmState;
  /** Whether the kinds of start that `nInit` does not reach get a short trial. */
  readonly triesEveryKind?: boolean;
  readonly scaling?: Scaling;
  /** Starts that other fits of these rows have found. */
  readonly starts?: Starts;
  /** How many trials each of those has lost, unless it has ever won. This fit adds its own. */
  readonly losses?: number[];
}

/** A whole fit: EM from each start, and what is wrong with the best. */
export async function learnMixture(
  data: Rows,
  settings: MixtureSettings,
  onProgress: FitOptions<MixtureParameters>['onProgress'],
  {
    warmState,
    triesEveryKind,
    scaling,
    starts = startsOf(data, settings, scaling),
    losses = [],
  }: LearningOptions,
): Promise<Learned<MixtureState>> {
  const { maxIter, tol, nInit, meansInit, regCovar, pipeline } = settings;
  const kinds = startKinds(COVARIANCE_MODELS[settings.covarianceType]);
  const em = maximumLikelihood(data, settings);
  const stretch = logStretch(scaling, data.summary);
  const report = mixtureReport(onProgress, maxIter, scaling, stretch);
  const control = { maxIter, tol, task: data.task, report };
  const trial = { maxIter: Math.min(maxIter, TRIAL_ITERATIONS), tol, task: data.task };
  const startOf = settings.noise
    ? startsWithNoise(em, scaling)
    : (attempt: number): Promise<EmState> =>
        start(em, async () => em.fromDivision(await starts(attempt)), scaling);

  const restarts = warmState || meansInit ? 1 : nInit;
  const trials = triesEveryKind && settings.nComponents > 1 ? kinds.length : 0;
  const attempts = Math.max(restarts, trials);
  const first = warmState ?? (await startOf(0));
  let best = await em.run(first, control);
  let bestMerit = attempts > 1 ? await meritOf(em, best.state) : 0;
  for (let attempt = 1; attempt < attempts; attempt++) {
    if (losses[attempt] >= MOST_LOSSES) continue;
    const other = await startOf(attempt);
    if (attempt >= restarts) {
      const tried = await em.run(other, trial);
      const hasLost = (await meritOf(em, tried.state)) < bestMerit + CLEAR_GAIN;
      losses[attempt] = hasLost ? (losses[attempt] ?? 0) + 1 : -Infinity;
      if (hasLost) continue;
    }
    const outcome = await em.run(other, control);
    const merit = await meritOf(em, outcome.state);
    if (merit > bestMerit) [best, bestMerit] = [outcome, merit];
  }
  const warnings = degeneracyWarnings(best.state.mixture, regCovar, data.summary);
  if (pipeline === 'staged' && settings.backend === 'auto' && data.backend.name === 'cpu') {
    warnings.push(STAGED_WITHOUT_GPU);
  }
  const sizes = allWeights(best.state.mixture).map((weight) => weight * data.summary.totalWeight);
  return { ...best, state: stateOf(best.state, scaling, stretch), sizes, warnings };
}

/** One iteration, whose E-step sees the batch alone, and whose M-step the earlier rows too. */
export async function learnBatch(
  { data, state, earlier, scaling, onProgress }: Batch<MixtureState, MixtureParameters>,
  settings: MixtureSettings,
): Promise<Pick<Learned<MixtureState>, 'state' | 'sizes'>> {
  const plain = gaussianHooks(data, settings);
  const mStep = (estimates: Estimates): Mixture =>
    plain.mStep(pooledWith(state.mixture, earlier, settings.regCovar, estimates), state.mixture);
  const em = new ExpectationMaximization(data, settings, {
    ...plain,
    mStep,
    isMaximumLikelihood: false,
  });
  const stretch = logStretch(scaling, data.summary);
  const report = mixtureReport(onProgress, 1, scaling, stretch);
  const outcome = await em.run(state, { maxIter: 1, tol: 0, task: data.task, report });
  const all = total(earlier) + data.summary.totalWeight;
  const sizes = allWeights(outcome.state.mixture).map((weight) => weight * all);
  return { state: stateOf(outcome.state, scaling, stretch), sizes };
}
