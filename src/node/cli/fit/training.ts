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
import { onWarning, withFlagNames } from '../flags.js';
import type { Estimator } from '../methods.js';
import type { Checkpoint } from './checkpoint.js';
import { isComparison, type ModelSpec, modelOf } from './model-spec.js';
import type { TrainingData } from './training-data.js';

/** The numbers by which a fit is judged, such as its inertia or BIC, under their names. */
export type Diagnostics = Record<string, number>;

export interface ComparedModel {
  readonly k: number;
  readonly type?: string;
  readonly diagnostics: Diagnostics;
  /** This says why the candidate cannot be chosen. */
  readonly reason?: string;
}

export interface Comparison {
  readonly candidates: ComparedModel[];
  readonly chosen: ComparedModel;
  /** The name of the diagnostic by which the candidates were ranked. */
  readonly criterion: string;
  readonly best: 'lowest' | 'highest';
}

export interface FitResult {
  readonly model: Estimator;
  readonly comparison?: Comparison;
}

export function diagnosticsOf(model: Estimator): Diagnostics {
  if (model instanceof GaussianMixture) return { 'mean log-likelihood': model.lowerBound };
  if (model instanceof KMeans) return { inertia: model.inertia };
  if (!(model instanceof FuzzyCMeans)) return { bandwidth: model.bandwidth };
  const { objective, partitionCoefficient, xieBeni } = model;
  return { objective, 'partition coefficient': partitionCoefficient, 'Xie-Beni': xieBeni };
}

/** The variance between k-means' clusters over that within them, each per degree of freedom. */
async function calinskiHarabasz(
  { options }: ModelSpec,
  { data, sampleWeight, rows }: TrainingData,
): Promise<(k: number, inertia: number) => number> {
  const one = new KMeans({ ...options, nClusters: 1, nInit: 1, maxIter: 1, tol: 0 });
  const { inertia: total } = await one.fit(data, { sampleWeight });
  const n = sampleWeight?.reduce((sum, weight) => sum + weight) ?? rows;
  return (k, inertia) => (k > 1 && n > k ? (total - inertia) / (k - 1) / (inertia / (n - k)) : NaN);
}

/** Fits the one model of a specification, or fits all its candidates and keeps the best. */
export class Fitter {
  private status: Status = { fraction: 0, text: 'Starting' };

  constructor(
    private readonly spec: ModelSpec,
    private readonly rows: TrainingData,
  ) {}

  train(checkpoint?: Checkpoint): Promise<FitResult> {
    const work = (): Promise<FitResult> => {
      if (!isComparison(this.spec)) return this.fitOne(checkpoint);
      const isMixture = this.spec.method.Estimator === GaussianMixture;
      return isMixture ? this.compareMixtures() : this.compareCenters();
    };
    return withProgress(() => this.status, work);
  }

  private async fitOne(checkpoint?: Checkpoint): Promise<FitResult> {
    const { spec, rows } = this;
    const model = modelOf(spec, spec.counts[0]);
    const onProgress = async (at: Progress<unknown>): Promise<void> => {
      this.track(at);
      await checkpoint?.save(at);
    };
    await model.fit(rows.data, { sampleWeight: rows.sampleWeight, onProgress, onWarning });
    return { model };
  }

  private async compareMixtures(): Promise<FitResult> {
    const { spec, rows } = this;
    const options = spec.options as SelectionOptions;
    const { best, results } = await selectMixture(rows.data, {
      ...options,
      nComponents: spec.counts,
      sampleWeight: rows.sampleWeight,
      onWarning,
      onProgress: (at) => this.track(at, at.candidate - 1, at.nCandidates, at.nComponents),
    });
    const ranked = results.map(({ nComponents, covarianceType, bic, aic, icl, reason }) => ({
      k: nComponents,
      type: covarianceType,
      diagnostics: { BIC: bic, AIC: aic, ICL: icl },
      reason: reason && withFlagNames(reason),
    }));
    const candidates = ranked.toSorted((a, b) => a.type.localeCompare(b.type) || a.k - b.k);
    const criterion = (options.criterion ?? 'bic').toUpperCase();
    return {
      model: best,
      comparison: { candidates, chosen: ranked[0], criterion, best: 'lowest' },
    };
  }

  private async compareCenters(): Promise<FitResult> {
    const { spec, rows } = this;
    const { counts } = spec;
    const most = Math.max(...counts);
    if (most > rows.rows) {
      throw new InputError(`-k goes up to ${most}, past the number of rows. Lower it.`);
    }
    const ratio = spec.method.Estimator === KMeans ? await calinskiHarabasz(spec, rows) : undefined;
    const criterion = ratio ? 'Calinski-Harabasz' : 'Xie-Beni';
    const candidates: ComparedModel[] = [];
    let winner: { model: Estimator; chosen: ComparedModel; merit: number } | undefined;
    for (const [index, k] of counts.entries()) {
      const model = modelOf(spec, k);
      await model.fit(rows.data, {
        sampleWeight: rows.sampleWeight,
        onProgress: (at) => this.track(at, index, counts.length, k),
        onWarning: ({ message }) => warn(`with -k ${k}: ${withFlagNames(message)}`),
      });
      const diagnostics = diagnosticsOf(model);
      if (ratio) diagnostics[criterion] = ratio(k, diagnostics.inertia);
      const reason = model.warnings.find(({ code }) => code === 'degenerate')?.code;
      const chosen = { k, diagnostics, reason };
      candidates.push(chosen);
      const merit = (ratio ? 1 : -1) * diagnostics[criterion];
      const fair = reason || Number.isNaN(merit) ? -Infinity : merit;
      if (!winner || fair > winner.merit) winner = { model, chosen, merit: fair };
    }
    const { model, chosen } = winner as NonNullable<typeof winner>;
    const best = ratio ? 'highest' : 'lowest';
    return { model, comparison: { candidates, chosen, criterion, best } };
  }

  /** Moves the progress bar, during the fit at `index` among `fits` that are compared. */
  private track(at: Progress<unknown>, index = 0, fits = 1, k?: number): void {
    const label = fits > 1 ? `k = ${k}, iteration` : 'Iteration';
    const text = `${label} ${at.iteration}: ${Number(at.objective.toPrecision(6))}`;
    this.status = { fraction: (index + at.iteration / at.maxIter) / fits, text };
  }
}
