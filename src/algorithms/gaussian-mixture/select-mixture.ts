import type { Demand } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { largest, range } from '../../core/arrays.js';
import { BackendError, count, InputError, messageOf } from '../../core/errors.js';
import { Task } from '../../core/task.js';
import type { Progress, Warning } from '../../core/types.js';
import { isImage } from '../../data/grid.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { MixedData } from '../../sources/data.js';
import { read, withPlaced } from '../../sources/place.js';
import type { Rows } from '../../sources/rows.js';
import { WarningLog } from '../shared/fittable.js';
import type { Learned } from '../shared/model.js';
import { assessFit } from './assess.js';
import type { CovarianceType } from './covariance-models.js';
import { boundedCriteria, type Criteria, type Criterion, criteriaOf } from './criteria.js';
import { GaussianMixture } from './gaussian-mixture.js';
import { learnMixture } from './learn.js';
import type { MixtureParameters } from './mixture.js';
import type { GaussianMixtureOptions, MixtureSettings } from './options.js';
import { checkSearch, type Search, type SelectionOptions } from './selection-options.js';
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

/** What `selectMixture` found. */
export interface MixtureSelection<Key extends string = string> {
  /** The fitted model of `results[0]`. */
  readonly best: GaussianMixture<Key>;
  /** Every candidate, the best first. Equals, and those that cannot be used, stay in order. */
  readonly results: CandidateResult[];
}

interface Attempt {
  readonly settings: MixtureSettings;
  readonly result: CandidateResult;
  /** Only if it was fitted. */
  readonly learned?: Learned<MixtureState>;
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

async function tryCandidate(
  data: Rows,
  search: Search,
  index: number,
  scaling?: Scaling,
): Promise<Attempt> {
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
    const learned = await learnMixture(data, settings, onProgress, {
      triesEveryKind: true,
      scaling,
    });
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

function noneUsable(results: readonly CandidateResult[]): InputError {
  const { nComponents, covarianceType, reason } = results.reduce((smallest, result) =>
    result.nComponents < smallest.nComponents ? result : smallest,
  );
  return new InputError(
    'selectMixture: every candidate failed. Try fewer components or another covarianceType. ' +
      `With nComponents ${nComponents} and '${covarianceType}': ${reason}`,
  );
}

/** One warning for all of them, since any might have ranked higher with more iterations. */
function convergenceWarnings(
  results: readonly CandidateResult[],
  { maxIter, tol }: MixtureSettings,
): Warning[] {
  const unfinished = results.filter(({ converged, bic }) => !converged && bic < Infinity);
  if (tol === 0 || unfinished.length === 0) return [];
  const message =
    `selectMixture: ${unfinished.length} of ${count(results.length, 'candidate')} did not ` +
    `converge in ${count(maxIter, 'iteration')}, and may rank too low. Raise maxIter or tol.`;
  return [{ code: 'not-converged', message }];
}

/** In units so small that `regCovar` covers all the rows, one component always wins. */
function blurWarnings({ regCovar }: MixtureSettings, { variance }: Summary): Warning[] {
  const widest = largest(variance);
  if (widest === 0 || regCovar < widest) return [];
  const message =
    `selectMixture: regCovar is ${regCovar}, but no column has a variance above ` +
    `${widest.toPrecision(2)}, so it hides any groups. Lower regCovar, or scale the data up.`;
  return [{ code: 'degenerate', message }];
}

/** Names the candidates that would have won but for the bound on a collapse, or were not judged. */
function setAsideWarnings(
  attempts: readonly Attempt[],
  winner: Attempt,
  criterion: Criterion,
  { weightedRows }: Summary,
): Warning[] {
  const others = attempts.filter(({ result }) => result !== winner.result);
  const least = Math.min(winner.result[criterion], winner.unbounded?.[criterion] ?? Infinity);
  const findings: [Attempt[], string][] = [
    [
      others.filter(({ unbounded }) => unbounded && unbounded[criterion] < least),
      'would win, but only by a component that has collapsed onto repeated values or a few ' +
        'rows. If those are groups of their own, fit that mixture, or set regCovar to the ' +
        'variance of their measurement',
    ],
    [
      others.filter(({ result, unbounded }) => !unbounded && result.nComponents <= weightedRows),
      'could not be fitted, and might have won. See their reason in the results',
    ],
  ];
  return findings
    .filter(([found]) => found.length > 0)
    .map(([found, problem]) => {
      const names = found.map(({ result }) => `${result.nComponents} ${result.covarianceType}`);
      const message = `selectMixture: the candidates with ${names.join(', ')} components ${problem}.`;
      return { code: 'degenerate', message };
    });
}

/** Fits a mixture for each number of components and covariance type, and ranks them. */
export async function selectMixture<Key extends string = string>(
  data: MixedData,
  options?: SelectionOptions<Key>,
): Promise<MixtureSelection<Key>> {
  const search = checkSearch(options);
  const { candidates, criterion, backend: choice, sampleWeight } = search;
  const { warn, warnings } = new WarningLog(search.onWarning);
  const source = await read(data, {
    choice,
    task: new Task(search.signal),
    sampleWeight,
    settings: candidates[0],
  });
  const { layout } = source;
  const placement = new Placement(choice, assessSearch(search, source.summary), warn);
  return withPlaced(source, placement, async (rows) => {
    const attempts: Attempt[] = [];
    let winner: Attempt | undefined;
    for (const index of range(candidates.length)) {
      const attempt = await tryCandidate(rows, search, index, layout.scaling);
      if (!winner || attempt.result[criterion] < winner.result[criterion]) winner = attempt;
      // Only the winner's parameters are kept.
      attempts.push({ ...attempt, learned: undefined });
    }
    const results = attempts.map(({ result }) => result);
    await rows.task.checkpoint();
    if (!winner?.learned) throw noneUsable(results);
    const { settings, learned } = winner;
    convergenceWarnings(results, settings).forEach(warn);
    setAsideWarnings(attempts, winner, criterion, rows.summary).forEach(warn);
    blurWarnings(settings, rows.summary).forEach(warn);
    learned.warnings.forEach(warn);
    // The brackets reach methods that users may not call.
    const best = new GaussianMixture(settings as GaussianMixtureOptions<Key>);
    if (!isImage(data)) best['unitWarnings'](rows.summary, layout).forEach(warn);
    const { state, nIter, converged } = learned;
    const fit = { nIter, converged, backend: rows.backend.name, warnings };
    best['restore'](state, { fit, frame: rows.frame, layout, sizes: learned.sizes });
    // Old browsers' sorts are not stable.
    const ranks = range(results.length).sort(
      (a, b) => results[a][criterion] - results[b][criterion] || a - b,
    );
    return { best, results: ranks.map((i) => results[i]) };
  });
}
