import {
  BayesianGaussianMixture,
  type ClusterCandidate,
  type ClusterCriterion,
  type ClusterSelectionOptions,
  FuzzyCMeans,
  GaussianMixture,
  InputError,
  KMeans,
  type Progress,
  type SelectionOptions,
  selectClusters,
  selectMixture,
  type Warning,
} from '../../../index.js';
import { type Status, withProgress } from '../../files/terminal.js';
import { withFlagNames } from '../flags.js';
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
  /** The best few, if there are too many candidates to list. */
  readonly leaders?: ComparedModel[];
  /** The name of the diagnostic by which the candidates were ranked. */
  readonly criterion: string;
  readonly best: 'lowest' | 'highest';
}

export interface FitResult {
  readonly model: Estimator;
  readonly comparison?: Comparison;
}

function fuzzyDiagnostics({
  objective = NaN,
  partitionCoefficient = NaN,
  xieBeni = NaN,
}: Partial<ClusterCandidate>): Diagnostics {
  return { objective, 'partition coefficient': partitionCoefficient, 'Xie-Beni': xieBeni };
}

export function diagnosticsOf(model: Estimator): Diagnostics {
  if (model instanceof GaussianMixture) return { 'mean log-likelihood': model.lowerBound };
  if (model instanceof BayesianGaussianMixture) return { 'lower bound': model.lowerBound };
  if (model instanceof KMeans) return { inertia: model.inertia };
  if (!(model instanceof FuzzyCMeans)) return { bandwidth: model.bandwidth };
  return fuzzyDiagnostics(model);
}

/** Each criterion's heading in the table, and which end of it is best. */
const CRITERIA: Record<ClusterCriterion, Pick<Comparison, 'criterion' | 'best'>> = {
  silhouette: { criterion: 'silhouette', best: 'highest' },
  calinskiHarabasz: { criterion: 'Calinski-Harabasz', best: 'highest' },
  daviesBouldin: { criterion: 'Davies-Bouldin', best: 'lowest' },
  xieBeni: { criterion: 'Xie-Beni', best: 'lowest' },
};

/** Fits the one model of a specification, or fits all its candidates and keeps the best. */
export class Fitter {
  private status: Status = { fraction: 0, text: 'Starting' };

  constructor(
    private readonly spec: ModelSpec,
    private readonly rows: TrainingData,
    private readonly onWarning: (warning: Warning) => void,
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
    await model.fit(rows.data, {
      sampleWeight: rows.sampleWeight,
      onProgress,
      onWarning: this.onWarning,
    });
    return { model };
  }

  private async compareMixtures(): Promise<FitResult> {
    const { spec, rows } = this;
    const options = spec.options as SelectionOptions;
    const { best, results } = await selectMixture(rows.data, {
      ...options,
      nComponents: spec.counts,
      sampleWeight: rows.sampleWeight,
      onWarning: this.onWarning,
      onProgress: (at) => this.track(at, at.candidate - 1, at.nCandidates, at.nComponents),
    });
    const ranked = results.map(({ nComponents, covarianceType, bic, aic, icl, reason }) => ({
      k: nComponents,
      type: covarianceType,
      diagnostics: { BIC: bic, AIC: aic, ICL: icl },
      reason: reason && withFlagNames(reason),
    }));
    const candidates = ranked.toSorted((a, b) => a.type.localeCompare(b.type) || a.k - b.k);
    const leaders = options.covarianceType === 'all' ? ranked.slice(0, 3) : undefined;
    const criterion = (options.criterion ?? 'bic').toUpperCase();
    return {
      model: best,
      comparison: { candidates, chosen: ranked[0], leaders, criterion, best: 'lowest' },
    };
  }

  private async compareCenters(): Promise<FitResult> {
    const { spec, rows } = this;
    const { counts } = spec;
    const most = Math.max(...counts);
    if (most > rows.rows) {
      throw new InputError(`-k goes up to ${most}, past the number of rows. Lower it.`);
    }
    const isFuzzy = spec.method.Estimator === FuzzyCMeans;
    const usual = isFuzzy ? 'xieBeni' : 'calinskiHarabasz';
    const { criterion = usual, ...options } = spec.options as ClusterSelectionOptions;
    const { best, results } = await selectClusters(rows.data, {
      ...options,
      estimator: spec.method.Estimator as typeof KMeans,
      criterion,
      nClusters: counts,
      sampleWeight: rows.sampleWeight,
      onWarning: this.onWarning,
      onProgress: (at) => this.track(at, at.candidate - 1, at.nCandidates, at.nClusters),
    });
    const shown: ClusterCriterion[] = [usual, 'silhouette', criterion];
    const ranked = results.map((result) => ({
      k: result.nClusters,
      diagnostics: {
        ...(isFuzzy ? fuzzyDiagnostics(result) : { inertia: result.inertia ?? NaN }),
        ...Object.fromEntries(shown.map((name) => [CRITERIA[name].criterion, result[name] ?? NaN])),
      },
      reason: result.reason && withFlagNames(result.reason),
    }));
    const candidates = ranked.toSorted((a, b) => a.k - b.k);
    return { model: best, comparison: { candidates, chosen: ranked[0], ...CRITERIA[criterion] } };
  }

  /** Moves the progress bar, during the fit at `index` among `fits` that are compared. */
  private track(at: Progress<unknown>, index = 0, fits = 1, k?: number): void {
    const label = fits > 1 ? `k = ${k}, iteration` : 'Iteration';
    const text = `${label} ${at.iteration}: ${Number(at.objective.toPrecision(6))}`;
    const fraction = (index + at.iteration / at.maxIter) / fits;
    // A search may come back to its best candidates.
    this.status = {
      fraction: fits > 1 ? Math.max(fraction, this.status.fraction) : fraction,
      text,
    };
  }
}
