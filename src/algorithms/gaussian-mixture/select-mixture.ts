import type { Demand } from '../../backends/choice.js';
import type { Rows } from '../../backends/rows.js';
import type { Data } from '../../backends/upload.js';
import { withRows } from '../../backends/with-dataset.js';
import { range } from '../../core/arrays.js';
import { BackendError, count, InputError, messageOf } from '../../core/errors.js';
import { Task } from '../../core/task.js';
import type { Progress, Warning } from '../../core/types.js';
import type { Summary } from '../../data/table.js';
import { warnOnConsole } from '../fittable.js';
import type { Learned } from '../model.js';
import { save } from '../saving.js';
import { assessFit } from './assess.js';
import { type Criterion, figuresOf } from './figures.js';
import { GaussianMixture } from './gaussian-mixture.js';
import { learnMixture } from './learn.js';
import type { CovarianceType, MixtureParameters } from './mixture.js';
import type { MixtureSettings } from './options.js';
import { checkSearch, type Search, type SelectionOptions } from './selection-options.js';
import type { MixtureState } from './state.js';

/** One candidate of `selectMixture`. If it cannot be used, its criteria are Infinity. */
export interface CandidateResult extends Readonly<Record<Criterion, number>> {
  readonly nComponents: number;
  readonly covarianceType: CovarianceType;
  readonly converged: boolean;
  /** Only if it was degenerate or failed: why. */
  readonly reason?: string;
}

/** What `selectMixture` found. */
export interface MixtureSelection {
  /** The fitted model of `results[0]`. */
  readonly best: GaussianMixture;
  /** Every candidate, the best first. Equals, and those that cannot be used, stay in order. */
  readonly results: CandidateResult[];
}

interface Trial {
  readonly settings: MixtureSettings;
  readonly result: CandidateResult;
  /** Only if it can be used. */
  readonly learned?: Learned<MixtureState>;
}

function unusable(settings: MixtureSettings, reason: string, converged = false): Trial {
  const { nComponents, covarianceType } = settings;
  const criteria = { bic: Infinity, aic: Infinity, icl: Infinity };
  return { settings, result: { nComponents, covarianceType, ...criteria, converged, reason } };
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

/** Overflow or a lack of memory. With `'auto'`, a device's failure moves the search to the next. */
function endsOneCandidate(error: unknown, data: Rows, { backend }: Search): boolean {
  if (error instanceof BackendError) return backend !== 'auto' && !data.backend.lost;
  return error instanceof RangeError;
}

async function tryCandidate(data: Rows, search: Search, index: number): Promise<Trial> {
  const settings = search.candidates[index];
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
    const learned = await learnMixture(data, settings, onProgress);
    const { state, converged, warnings } = learned;
    // A collapsed component's likelihood has no bound but regCovar, and would beat any real model.
    const flaws = warnings.filter(({ code }) => code === 'degenerate');
    if (flaws.length > 0) {
      return unusable(settings, flaws.map(({ message }) => message).join(' '), converged);
    }
    const { bic, aic, icl } = await figuresOf(data, state);
    if (!Number.isFinite(bic + icl)) throw new RangeError('Its likelihood is not finite.');
    return { settings, learned, result: { nComponents, covarianceType, bic, aic, icl, converged } };
  } catch (error) {
    // An abort's reason may be of any kind.
    await data.task.checkpoint();
    if (inCallback || !endsOneCandidate(error, data, search)) throw error;
    return unusable(settings, messageOf(error));
  }
}

function noneUsable(results: readonly CandidateResult[]): InputError {
  const { nComponents, covarianceType, reason } = results.reduce((smallest, result) =>
    result.nComponents < smallest.nComponents ? result : smallest,
  );
  return new InputError(
    'selectMixture: every candidate was degenerate or failed. Try fewer components or another ' +
      "covarianceType, and check that no column's variance is far below regCovar. " +
      `With nComponents ${nComponents} and '${covarianceType}': ${reason}`,
  );
}

/** One warning for all of them, since any might have ranked higher with more iterations. */
function convergenceWarnings(
  results: readonly CandidateResult[],
  { maxIter, tol }: MixtureSettings,
): Warning[] {
  const unfinished = results.filter(({ converged, reason }) => !converged && !reason);
  if (tol === 0 || unfinished.length === 0) return [];
  const message =
    `selectMixture: ${unfinished.length} of ${count(results.length, 'candidate')} did not ` +
    `converge in ${count(maxIter, 'iteration')}, and may rank too low. Raise maxIter or tol.`;
  return [{ code: 'not-converged', message }];
}

/** Fits a mixture for each number of components and covariance type, and ranks them. */
export async function selectMixture(
  data: Data,
  options?: SelectionOptions,
): Promise<MixtureSelection> {
  const search = checkSearch(options);
  const { candidates, criterion, backend, sampleWeight, onWarning = warnOnConsole } = search;
  const warnings: Warning[] = [];
  const warn = (warning: Warning): void => {
    warnings.push(warning);
    onWarning(warning);
  };
  const assess = (summary: Summary): Demand => assessSearch(search, summary);
  const request = { choice: backend, task: new Task(search.signal), sampleWeight, assess, warn };
  return withRows(data, request, async (rows) => {
    const results: CandidateResult[] = [];
    let winner: Trial | undefined;
    for (const index of range(candidates.length)) {
      const trial = await tryCandidate(rows, search, index);
      if (!winner || trial.result[criterion] < winner.result[criterion]) winner = trial;
      results.push(trial.result);
    }
    await rows.task.checkpoint();
    if (!winner?.learned) throw noneUsable(results);
    const { settings, learned } = winner;
    [...convergenceWarnings(results, settings), ...learned.warnings].forEach(warn);
    const { state, nIter, converged } = learned;
    const saved = save('GaussianMixture', {
      options: { ...settings, backend: undefined },
      fit: { nIter, converged, backend: rows.backend.name, warnings },
      frame: rows.frame,
      parameters: state.describe(),
    });
    // Old browsers' sorts are not stable.
    const ranks = range(results.length).sort(
      (a, b) => results[a][criterion] - results[b][criterion] || a - b,
    );
    return {
      best: GaussianMixture.load(saved, { backend }),
      results: ranks.map((i) => results[i]),
    };
  });
}
