import { Placement } from '../../backends/placement.js';
import { largest } from '../../core/arrays.js';
import { count, InputError } from '../../core/errors.js';
import { Task } from '../../core/task.js';
import type { Warning } from '../../core/types.js';
import { isImage } from '../../data/grid.js';
import type { Summary } from '../../data/table.js';
import type { MixedData } from '../../sources/data.js';
import { read, withPlaced } from '../../sources/place.js';
import { WarningLog } from '../shared/fittable.js';
import { type Attempt, assessSearch, type CandidateResult, rankCandidates } from './candidates.js';
import type { Criterion } from './criteria.js';
import { GaussianMixture } from './gaussian-mixture.js';
import type { GaussianMixtureOptions, MixtureSettings } from './options.js';
import { checkSearch, type SelectionOptions } from './selection-options.js';

/** What `selectMixture` found. */
export interface MixtureSelection<Key extends string = string> {
  /** The fitted model of `results[0]`. */
  readonly best: GaussianMixture<Key>;
  /** Every candidate, the best first. Equals, and those that cannot be used, stay in order. */
  readonly results: CandidateResult[];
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
      const listed = names.slice(0, 10).join(', ') + (names.length > 10 ? ', …' : '');
      const message = `selectMixture: the candidates with ${listed} components ${problem}.`;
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
    const attempts = await rankCandidates(rows, search, layout.scaling);
    const results = attempts.map(({ result }) => result);
    const [winner] = attempts;
    await rows.task.checkpoint();
    if (!winner.learned) throw noneUsable(results);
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
    return { best, results };
  });
}
