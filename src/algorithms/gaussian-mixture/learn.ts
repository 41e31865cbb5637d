import { total } from '../../core/arrays.js';
import { Random } from '../../core/random.js';
import type { FitOptions, Warning } from '../../core/types.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Rows } from '../../sources/rows.js';
import { type Control, type Deferred, type Outcome, reportTo } from '../shared/iterate.js';
import type { Batch, Learned } from '../shared/model.js';
import { COVARIANCE_MODELS } from './covariance-models.js';
import { boundedCriteria } from './criteria.js';
import { degeneracyWarnings } from './degeneracy.js';
import { type EmState, ExpectationMaximization, type MixtureHooks } from './em.js';
import { type Mixture, type MixtureParameters, toGaussians, toParameters } from './mixture.js';
import { type MixtureSettings, shapeFor } from './options.js';
import { pooledWith } from './pooling.js';
import { start, startKinds } from './start.js';
import { type MixtureState, mixtureState } from './state.js';
import { inDataUnits } from './units.js';
import { type Estimates, maximize } from './update.js';

const STAGED_WITHOUT_GPU: Warning = {
  code: 'fallback',
  message:
    "pipeline 'staged' needs a GPU back end, so the CPU computed the same result. See backends().",
};

/** Maximum likelihood: the lower bound is the mean log-likelihood itself. */
function gaussianHooks(settings: MixtureSettings, summary: Summary): MixtureHooks<Mixture> {
  const shape = shapeFor(settings, summary);
  return {
    isMaximumLikelihood: !shape.categories,
    eStep: toGaussians,
    mStep: (estimates) => maximize(shape, estimates, settings.regCovar, summary),
    lowerBound: (logLikelihood) => logLikelihood / summary.totalWeight,
  };
}

function mixtureReport(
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

/** A start that is only on trial gets this many iterations to show that it beats the finished fit. */
const TRIAL_ITERATIONS = 5;

/** It must win by this much log-likelihood for each row. Less could be the same optimum again. */
const CLEAR_GAIN = 0.01;

interface LearningOptions {
  /** An earlier fit to go on from. */
  readonly warmState?: EmState;
  /** Whether the kinds of start that `nInit` does not reach get a short trial. */
  readonly triesEveryKind?: boolean;
  readonly scaling?: Scaling;
}

/** A whole fit: EM from each start, and what is wrong with the best. */
export async function learnMixture(
  data: Rows,
  settings: MixtureSettings,
  onProgress: FitOptions<MixtureParameters>['onProgress'],
  { warmState, triesEveryKind, scaling }: LearningOptions = {},
): Promise<Learned<MixtureState>> {
  const { maxIter, tol, nInit, meansInit, regCovar, pipeline } = settings;
  const random = new Random(settings.randomState);
  const kinds = startKinds(COVARIANCE_MODELS[settings.covarianceType]);
  const em = new ExpectationMaximization(data, settings, gaussianHooks(settings, data.summary));
  const stretch = logStretch(scaling, data.summary);
  const report = mixtureReport(onProgress, maxIter, scaling, stretch);
  const control = { maxIter, tol, task: data.task, report };
  const trial = { maxIter: Math.min(maxIter, TRIAL_ITERATIONS), tol: 0, task: data.task };
  const meritOf = async ({ state }: Outcome<EmState>): Promise<number> =>
    (await boundedCriteria(data, state.mixture, regCovar))?.score ?? state.lowerBound;

  const restarts = warmState || meansInit ? 1 : nInit;
  const trials = triesEveryKind && settings.nComponents > 1 ? kinds.length : 0;
  const attempts = Math.max(restarts, trials);
  const first = warmState ?? (await start(em, random, kinds[0], scaling));
  let best = await em.run(first, control);
  let bestMerit = attempts > 1 ? await meritOf(best) : 0;
  for (let attempt = 1; attempt < attempts; attempt++) {
    const other = await start(em, random, kinds[attempt % kinds.length], scaling);
    if (attempt >= restarts) {
      const tried = await em.run(other, trial);
      if ((await meritOf(tried)) < bestMerit + CLEAR_GAIN) continue;
    }
    const outcome = await em.run(other, control);
    const merit = await meritOf(outcome);
    if (merit > bestMerit) [best, bestMerit] = [outcome, merit];
  }
  const warnings = degeneracyWarnings(best.state.mixture, regCovar, data.summary);
  if (pipeline === 'staged' && settings.backend === 'auto' && data.backend.name === 'cpu') {
    warnings.push(STAGED_WITHOUT_GPU);
  }
  const sizes = best.state.mixture.weights.map((weight) => weight * data.summary.totalWeight);
  return { ...best, state: stateOf(best.state, scaling, stretch), sizes, warnings };
}

/** One iteration, whose E-step sees the batch alone, and whose M-step the earlier rows too. */
export async function learnBatch(
  { data, state, earlier, scaling, onProgress }: Batch<MixtureState, MixtureParameters>,
  settings: MixtureSettings,
): Promise<Pick<Learned<MixtureState>, 'state' | 'sizes'>> {
  const plain = gaussianHooks(settings, data.summary);
  const mStep = (estimates: Estimates): Mixture =>
    plain.mStep(pooledWith(state.mixture, earlier, settings.regCovar, estimates));
  const em = new ExpectationMaximization(data, settings, {
    ...plain,
    mStep,
    isMaximumLikelihood: false,
  });
  const stretch = logStretch(scaling, data.summary);
  const report = mixtureReport(onProgress, 1, scaling, stretch);
  const outcome = await em.run(state, { maxIter: 1, tol: 0, task: data.task, report });
  const all = total(earlier) + data.summary.totalWeight;
  const sizes = outcome.state.mixture.weights.map((weight) => weight * all);
  return { state: stateOf(outcome.state, scaling, stretch), sizes };
}
