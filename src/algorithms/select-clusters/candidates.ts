import { range } from '../../core/arrays.js';
import { count } from '../../core/errors.js';
import type { Centers } from '../../core/jobs.js';
import type { Warning } from '../../core/types.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import { dispersionOf, meanSimilarity, varianceRatio } from '../scores/dispersion.js';
import { meanSilhouette } from '../scores/silhouette.js';
import { nearestLabels } from '../shared/distances.js';
import type { ClusterCriterion } from './options.js';

/** One candidate of `selectClusters`. A score that it cannot have, as with one cluster, is NaN. */
export interface ClusterCandidate {
  readonly nClusters: number;
  readonly silhouette: number;
  readonly calinskiHarabasz: number;
  readonly daviesBouldin: number;
  /** Only for k-means. */
  readonly inertia?: number;
  /** These three only for c-means. */
  readonly objective?: number;
  readonly partitionCoefficient?: number;
  readonly xieBeni?: number;
  readonly converged: boolean;
  /** Only if it was degenerate, or could not be fitted: why. It then ranks last. */
  readonly reason?: string;
}

type Scores = Pick<ClusterCandidate, Exclude<ClusterCriterion, 'xieBeni'>>;

export const NO_SCORES: Scores = { silhouette: NaN, calinskiHarabasz: NaN, daviesBouldin: NaN };

/** The scores of the rows' division among the centres. The silhouette is that of `sample`. */
export async function scoresOf(data: Rows, sample: MemoryRows, job: Centers): Promise<Scores> {
  const { mean, sphere } = data.summary;
  const dispersion = await dispersionOf(data, job);
  const division = { count: job.count, labels: await nearestLabels(sample, job) };
  return {
    silhouette: await meanSilhouette(sample, division, { metric: job.metric, sphere }),
    calinskiHarabasz: varianceRatio(dispersion, mean),
    daviesBouldin: await meanSimilarity(dispersion, data.task),
  };
}

/** Lower is better. */
export function lossOf(candidate: ClusterCandidate, criterion: ClusterCriterion): number {
  const score = candidate[criterion] ?? NaN;
  if (candidate.reason || Number.isNaN(score)) return Infinity;
  return criterion === 'silhouette' || criterion === 'calinskiHarabasz' ? -score : score;
}

/** The best first. Equals stay in order, which old browsers' sorts do not promise. */
export function ranked(
  candidates: readonly ClusterCandidate[],
  criterion: ClusterCriterion,
): ClusterCandidate[] {
  const losses = candidates.map((candidate) => lossOf(candidate, criterion));
  return range(candidates.length)
    .sort((a, b) => losses[a] - losses[b] || a - b)
    .map((index) => candidates[index]);
}

/** If even the best has no score, the order says nothing. */
export function unrankedWarnings(
  results: readonly ClusterCandidate[],
  criterion: ClusterCriterion,
): Warning[] {
  const rivals = results.filter(({ nClusters, reason }) => nClusters > 1 && !reason);
  if (rivals.length === 0 || lossOf(results[0], criterion) < Infinity) return [];
  const message =
    `selectClusters: no candidate has a score for ${criterion}, so the first is taken. Give more rows ` +
    'than clusters, and any sampleWeight as numbers of rows, or choose another criterion.';
  return [{ code: 'degenerate', message }];
}

/** One warning for the losers, since any might have won with more iterations. */
export function convergenceWarnings(losers: readonly ClusterCandidate[], tol?: number): Warning[] {
  const unfinished = losers.filter(({ converged }) => !converged);
  if (tol === 0 || unfinished.length === 0) return [];
  const message =
    `selectClusters: ${count(unfinished.length, 'other candidate')} did not converge, and may ` +
    'rank too low. Raise maxIter or tol.';
  return [{ code: 'not-converged', message }];
}
