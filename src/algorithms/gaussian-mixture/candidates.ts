import type { Demand } from '../../backends/choice.js';
import { range } from '../../core/arrays.js';
import { BackendError, messageOf } from '../../core/errors.js';
import type { Progress } from '../../core/types.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Rows } from '../../sources/rows.js';
import type { Learned } from '../shared/model.js';
import { assessFit } from './assess.js';
import { COVARIANCE_MODELS, type CovarianceType, FAMILY } from './covariance-models.js';
import { boundedCriteria, type Criteria, type Criterion, criteriaOf } from './criteria.js';
import { type LearningOptions, learnMixture } from './learn.js';
import type { MixtureParameters } from './mixture.js';
import type { MixtureSettings } from './options.js';
import type { Search } from './selection-options.js';
import { startKinds, startsOf } from './start.js';
import type { MixtureState } from './state.js';

/**
 * One candidate of `selectMixture`. Its criteria leave out what a collapsed component gains by its
 * collapse. If it could not be fitted, they are Infinity.
 */
export interface CandidateResult extends Readonly<Record<Criterion, number>> {
  readonly nComponents: number;
  readonly covarianceType: CovarianceType;
  readonly converged: boolean;
  /** Only if it was degenerate or failed: why. */
  readonly reason?: string;
}

export interface Attempt {
  readonly settings: MixtureSettings;
  readonly result: CandidateResult;
  /** Only if it was fitted, and may yet win. */
  learned?: Learned<MixtureState>;
  /** Its criteria as the model itself would give them, with any collapse. */
  readonly unbounded?: Criteria;
}

function unusable(settings: MixtureSettings, reason: string): Attempt {
  const { nComponents, covarianceType } = settings;
  const criteria = { bic: Infinity, aic: Infinity, icl: Infinity };
  return {
    settings,
    result: { nComponents, covarianceType, ...criteria, converged: false, reason },
  };
}

/** A candidate's demand, or why this data cannot have it. */
function assessCandidate(
  settings: MixtureSettings,
  summary: Summary,
): Demand & { refusal?: string } {
  try {
    return assessFit(settings, summary);
  } catch (error) {
    return { work: 0, refusal: messageOf(error) };
  }
}

/** All the fits together. */
export function assessSearch({ candidates }: Search, summary: Summary): Demand {
  const demands = candidates.map((settings) => assessCandidate(settings, summary));
  return {
    work: demands.reduce((sum, { work }) => sum + work, 0),
    wantsGpu: demands.some(({ wantsGpu }) => wantsGpu),
  };
}

/** An overflow or a lack of memory ends one candidate. Under `'auto'`, another device tries again. */
function endsOneCandidate(error: unknown, data: Rows, { backend }: Search): boolean {
  if (error instanceof BackendError) return backend !== 'auto' && !data.backend.lost;
  return error instanceof RangeError;
}

type TrialOptions = LearningOptions & { readonly goesOnFrom?: Learned<MixtureState> };

/** Fits the candidate at `index`, with the settings that are `tried` in place of its own. */
async function tryCandidate(
  data: Rows,
  search: Search,
  index: number,
  tried: MixtureSettings,
  options: TrialOptions,
): Promise<Attempt> {
  const settings = search.candidates[index];
  const { scaling, goesOnFrom } = options;
  const { refusal } = assessCandidate(settings, data.summary);
  if (refusal) return unusable(settings, refusal);
  const { nComponents, covarianceType } = settings;
  const place = { candidate: index + 1, nCandidates: search.candidates.length };
  let inCallback = false;
  const onProgress = async (progress: Progress<MixtureParameters>): Promise<void> => {
    inCallback = true;
    await search.onProgress?.({ ...progress, ...place, nComponents, covarianceType });
    inCallback = false;
  };
  try {
    const found = await learnMixture(data, tried, onProgress, {
      ...options,
      warmState: goesOnFrom?.state,
    });
    // A fit that goes on has met the user's own tol if it did so before.
    const before = goesOnFrom ?? { nIter: 0, converged: false };
    const learned = {
      ...found,
      nIter: before.nIter + found.nIter,
      converged: before.converged || found.converged,
    };
    const { state, converged, warnings } = learned;
    const unbounded = await criteriaOf(data, state, scaling);
    const bounded = await boundedCriteria(data, state.mixture, settings.regCovar, scaling);
    const { bic, aic, icl } = bounded ?? unbounded;
    if (!Number.isFinite(bic + icl)) throw new RangeError('Its likelihood is not finite.');
    const flaws = warnings
      .filter(({ code }) => code === 'degenerate')
      .map(({ message }) => message);
    const reason = flaws.length > 0 ? { reason: flaws.join(' ') } : {};
    const result = { nComponents, covarianceType, bic, aic, icl, converged, ...reason };
    return { settings, learned, unbounded, result };
  } catch (error) {
    // An abort ends the whole search, even if its reason looks like a candidate's failure.
    await data.task.checkpoint();
    if (inCallback || !endsOneCandidate(error, data, search)) throw error;
    return unusable(settings, messageOf(error));
  }
}

/** Among the fourteen, many candidates are nearly as good as the best. This many get a second round. */
const FINALISTS = 8;

/** Each finalist tries this many more starts, and its best fit goes on to this share of `tol`. */
const SECOND_ROUND = { starts: 6, tol: 0.01 } as const;

/** Up to this many rows, trials are so cheap that every start gets one under every model. */
const FEW_ROWS = 4096;

/** Fits every candidate, and returns them with the best first. Only the first few keep their parameters. */
export async function rankCandidates(
  data: Rows,
  search: Search,
  scaling?: Scaling,
): Promise<Attempt[]> {
  const { candidates, criterion } = search;
  const attempts: Attempt[] = [];
  const valueOf = ({ result }: Attempt): number => result[criterion];
  // Old browsers' sorts are not stable.
  const ranks = (): number[] =>
    range(attempts.length).sort((a, b) => valueOf(attempts[a]) - valueOf(attempts[b]) || a - b);
  const known: Record<string, LearningOptions> = {};
  const attempt = (
    index: number,
    changes: Partial<MixtureSettings>,
    options: TrialOptions,
  ): Promise<Attempt> => {
    const settings = { ...candidates[index], ...changes };
    const { nComponents, covarianceType, initParams } = settings;
    const key = [nComponents, initParams, startKinds(COVARIANCE_MODELS[covarianceType])].join();
    known[key] ??= {
      scaling,
      starts: startsOf(data, settings, scaling),
      losses: data.summary.rows > FEW_ROWS ? [] : undefined,
    };
    return tryCandidate(data, search, index, settings, { ...options, ...known[key] });
  };

  const hasFinal = candidates.some(
    ({ covarianceType, tol }) => tol > 0 && FAMILY.some((name) => name === covarianceType),
  );
  for (const index of range(candidates.length)) {
    attempts.push(await attempt(index, {}, { triesEveryKind: true }));
    for (const beaten of ranks().slice(hasFinal ? FINALISTS : 1))
      attempts[beaten].learned = undefined;
  }
  for (const index of ranks().slice(0, hasFinal ? FINALISTS : 0)) {
    const { nComponents, tol } = candidates[index];
    if (nComponents > 1) {
      const rival = await attempt(
        index,
        { initParams: 'randomFromData', nInit: SECOND_ROUND.starts },
        {},
      );
      if (valueOf(rival) < valueOf(attempts[index])) attempts[index] = rival;
    }
    const { learned } = attempts[index];
    if (!learned) continue;
    const closer = await attempt(index, { tol: tol * SECOND_ROUND.tol }, { goesOnFrom: learned });
    if (valueOf(closer) < valueOf(attempts[index])) attempts[index] = closer;
  }
  return ranks().map((index) => attempts[index]);
}
