import type { Demand } from '../../backends/choice.js';
import { total } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Scaling } from '../../data/scaling.js';
import type { Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import type { Rows } from '../../sources/rows.js';
import type { FuzzyCMeans } from '../fuzzy-c-means/fuzzy-c-means.js';
import type { FuzzyCMeansOptions } from '../fuzzy-c-means/options.js';
import type { KMeans } from '../k-means/k-means.js';
import { withSubsample } from '../scores/subsample.js';
import {
  type ClusterCandidate,
  convergenceWarnings,
  lossOf,
  NO_SCORES,
  ranked,
  scoresOf,
  unrankedWarnings,
} from './candidates.js';
import { type ClusterSelectionOptions, checkSearch, type Search } from './options.js';

/** What `selectClusters` found. */
export interface ClusterSelection<Estimator = KMeans> {
  /** The fitted model of `results[0]`. */
  readonly best: Estimator;
  /** Every candidate, the best first. */
  readonly results: ClusterCandidate[];
}

// The brackets in this file reach methods that users may not call.

type Learned = Awaited<ReturnType<KMeans['learn']>>;

function modelOf({ Estimator, modelOptions }: Search, nClusters: number): KMeans {
  return new Estimator({ ...modelOptions, nClusters });
}

/** A candidate's work, or why this data cannot have it. */
function assessCandidate(search: Search, nClusters: number, summary: Summary): Demand | InputError {
  try {
    const { work } = modelOf(search, nClusters)['assess'](summary);
    return { work: work + Math.min(summary.rows, search.sampleSize) ** 2 * summary.columns };
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function assessSearch(search: Search, summary: Summary): Demand {
  const demands = search.counts.map((nClusters) => assessCandidate(search, nClusters, summary));
  if (demands.every((demand) => demand instanceof InputError)) throw demands[0];
  return { work: total(demands.map((demand) => (demand instanceof InputError ? 0 : demand.work))) };
}

/** Fits and scores every candidate. Only the winner's fit is kept. */
async function learnEach(
  data: Rows,
  search: Search,
  scaling: Scaling | undefined,
): Promise<{ winner: Learned; results: ClusterCandidate[] }> {
  const { counts, criterion, sampleSize, modelOptions, call } = search;
  const fitted: ClusterCandidate[] = [];
  const refused: ClusterCandidate[] = [];
  let best: { learned: Learned; loss: number } | undefined;
  await withSubsample(data, sampleSize, modelOptions.randomState ?? 0, async (sample) => {
    for (const nClusters of counts) {
      const demand = assessCandidate(search, nClusters, data.summary);
      if (demand instanceof InputError) {
        refused.push({ nClusters, ...NO_SCORES, converged: false, reason: demand.message });
        continue;
      }
      const place = { candidate: counts.indexOf(nClusters) + 1, nCandidates: counts.length };
      const learned = await modelOf(search, nClusters)['learn'](
        data,
        (progress) => call.onProgress?.({ ...progress, ...place, nClusters }),
        scaling,
      );
      const { state, converged, warnings } = learned;
      const { metric: _, ...figures } = { metric: undefined, ...state.parameters };
      const flaw = warnings.find(({ code }) => code === 'degenerate');
      const scores = await scoresOf(data, sample, state.job);
      const result = {
        nClusters,
        ...scores,
        ...figures,
        converged,
        ...(flaw && { reason: flaw.message }),
      };
      fitted.push(result);
      const loss = lossOf(result, criterion);
      if (!best || loss < best.loss) best = { learned, loss };
    }
  });
  const { learned } = best as NonNullable<typeof best>;
  const results = ranked(fitted, criterion);
  const warnings = [
    ...learned.warnings,
    ...unrankedWarnings(results, criterion),
    ...convergenceWarnings(results.slice(1), modelOptions.tol),
  ];
  return { winner: { ...learned, warnings }, results: [...results, ...refused] };
}

/** Fits k-means for each number of clusters, and ranks the fits. The rows go to their device once. */
export function selectClusters(
  data: Data,
  options?: ClusterSelectionOptions & { estimator?: typeof KMeans },
): Promise<ClusterSelection>;
/** The same for fuzzy c-means. */
export function selectClusters(
  data: Data,
  options: ClusterSelectionOptions<FuzzyCMeansOptions> & { estimator: typeof FuzzyCMeans },
): Promise<ClusterSelection<FuzzyCMeans>>;
export async function selectClusters(
  data: Data,
  options?: object,
): Promise<ClusterSelection<KMeans | FuzzyCMeans>> {
  const search = checkSearch(options);
  let results: ClusterCandidate[] = [];

  /** As one fit, the search reads, scales and places the rows just as its models would. */
  class Searcher extends search.Estimator {
    protected override assess(summary: Summary): Demand {
      return assessSearch(search, summary);
    }

    protected override async learn(
      rows: Rows,
      _: unknown,
      scaling: Scaling | undefined,
    ): Promise<Learned> {
      const found = await learnEach(rows, search, scaling);
      results = found.results;
      return found.winner;
    }
  }

  const searcher = new Searcher(search.modelOptions);
  await searcher.fit(data, { ...search.call, onProgress: undefined });
  const best = modelOf(search, results[0].nClusters);
  best['fitted'] = searcher['fitted'];
  return { best, results };
}
