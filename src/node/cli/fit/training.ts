import {
  FuzzyCMeans,
  GaussianMixture,
  InputError,
  KMeans,
  type Progress,
  type SelectionOptions,
  selectMixture,
} from '../../../index.js';
import { type Status, warn, withProgress } from '../../files/terminal.js';
import { inFlags, onWarning } from '../flags.js';
import type { Model } from '../methods.js';
import type { Checkpoint } from './checkpoint.js';
import { isComparison, modelOf, type Plan } from './plan.js';
import type { TrainingData } from './training-data.js';

export type Figures = Record<string, number>;

export interface Candidate {
  readonly k: number;
  readonly type?: string;
  readonly figures: Figures;
  /** Why it cannot be chosen. */
  readonly flaw?: string;
}

export interface Comparison {
  readonly candidates: Candidate[];
  readonly chosen: Candidate;
  /** The figure that chose. */
  readonly criterion: string;
  readonly best: 'lowest' | 'highest';
}

export interface Trained {
  readonly model: Model;
  readonly comparison?: Comparison;
}

export function figuresOf(model: Model): Figures {
  if (model instanceof GaussianMixture) return { 'mean log-likelihood': model.lowerBound };
  if (model instanceof KMeans) return { inertia: model.inertia };
  if (!(model instanceof FuzzyCMeans)) return { bandwidth: model.bandwidth };
  const { objective, partitionCoefficient, xieBeni } = model;
  return { objective, 'partition coefficient': partitionCoefficient, 'Xie-Beni': xieBeni };
}

/** Where the fits have got to, for the progress bar. */
class Tracker {
  status: Status = { fraction: 0, text: 'Starting' };

  report(
    { iteration, maxIter, objective }: Progress<unknown>,
    index = 0,
    of = 1,
    k?: number,
  ): void {
    const which = of > 1 ? `k = ${k}, iteration` : 'Iteration';
    this.status = {
      fraction: (index + iteration / maxIter) / of,
      text: `${which} ${iteration}: ${Number(objective.toPrecision(6))}`,
    };
  }
}

async function compareMixtures(plan: Plan, rows: TrainingData, tracker: Tracker): Promise<Trained> {
  const options = plan.options as SelectionOptions;
  const { best, results } = await selectMixture(rows.data, {
    ...options,
    nComponents: plan.counts,
    sampleWeight: rows.sampleWeight,
    onWarning,
    onProgress: (at) => tracker.report(at, at.candidate - 1, at.nCandidates, at.nComponents),
  });
  const ranked = results.map(({ nComponents, covarianceType, bic, aic, icl, reason }) => ({
    k: nComponents,
    type: covarianceType,
    figures: { BIC: bic, AIC: aic, ICL: icl },
    flaw: reason && inFlags(reason),
  }));
  const candidates = ranked.toSorted((a, b) => a.type.localeCompare(b.type) || a.k - b.k);
  const criterion = (options.criterion ?? 'bic').toUpperCase();
  return { model: best, comparison: { candidates, chosen: ranked[0], criterion, best: 'lowest' } };
}

/** The variance between k-means' clusters over that within them, each per degree of freedom. */
async function calinskiHarabasz(
  { options }: Plan,
  { data, sampleWeight, rows }: TrainingData,
): Promise<(k: number, inertia: number) => number> {
  const one = new KMeans({ ...options, nClusters: 1, nInit: 1, maxIter: 1, tol: 0 });
  const { inertia: total } = await one.fit(data, { sampleWeight });
  const n = sampleWeight?.reduce((sum, weight) => sum + weight) ?? rows;
  return (k, inertia) => (k > 1 && n > k ? (total - inertia) / (k - 1) / (inertia / (n - k)) : NaN);
}

async function compareCenters(plan: Plan, rows: TrainingData, tracker: Tracker): Promise<Trained> {
  const { counts } = plan;
  if (Math.max(...counts) > rows.rows) {
    throw new InputError(
      `-k goes up to ${Math.max(...counts)}, past the number of rows. Lower it.`,
    );
  }
  const ratio = plan.method.Model === KMeans ? await calinskiHarabasz(plan, rows) : undefined;
  const criterion = ratio ? 'Calinski-Harabasz' : 'Xie-Beni';
  const candidates: Candidate[] = [];
  let winner: { model: Model; chosen: Candidate; merit: number } | undefined;
  for (const [index, k] of counts.entries()) {
    const model = modelOf(plan, k);
    await model.fit(rows.data, {
      sampleWeight: rows.sampleWeight,
      onProgress: (at) => tracker.report(at, index, counts.length, k),
      onWarning: ({ message }) => warn(`with -k ${k}: ${inFlags(message)}`),
    });
    const figures = figuresOf(model);
    if (ratio) figures[criterion] = ratio(k, figures.inertia);
    const flaw = model.warnings.find(({ code }) => code === 'degenerate')?.code;
    const chosen = { k, figures, flaw };
    candidates.push(chosen);
    const merit = (ratio ? 1 : -1) * figures[criterion];
    const fair = flaw || Number.isNaN(merit) ? -Infinity : merit;
    if (!winner || fair > winner.merit) winner = { model, chosen, merit: fair };
  }
  const { model, chosen } = winner as NonNullable<typeof winner>;
  return {
    model,
    comparison: { candidates, chosen, criterion, best: ratio ? 'highest' : 'lowest' },
  };
}

export function train(plan: Plan, rows: TrainingData, checkpoint?: Checkpoint): Promise<Trained> {
  const tracker = new Tracker();
  const fitOne = async (): Promise<Trained> => {
    const model = modelOf(plan, plan.counts[0]);
    const onProgress = async (at: Progress<unknown>): Promise<void> => {
      tracker.report(at);
      await checkpoint?.save(at);
    };
    await model.fit(rows.data, { sampleWeight: rows.sampleWeight, onProgress, onWarning });
    return { model };
  };
  const compare = plan.method.Model === GaussianMixture ? compareMixtures : compareCenters;
  return withProgress(
    () => tracker.status,
    isComparison(plan) ? () => compare(plan, rows, tracker) : fitOne,
  );
}
