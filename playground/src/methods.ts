import {
  type BackendChoice,
  type CenterParameters,
  type CovarianceType,
  type Data,
  type FitOptions,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
  type MixtureParameters,
  type MovingPoints,
} from 'gpu-em';
import { chosen, numberIn } from './dom.js';
import type { Run } from './panel.js';

export type Model = GaussianMixture | KMeans | FuzzyCMeans | MeanShift;
export type Parameters = MixtureParameters | CenterParameters | MovingPoints;

/** A clustering method, with the options that the form has now. */
export interface Method {
  readonly objective: string;
  readonly covarianceType?: CovarianceType;
  readonly fuzziness?: number;
  readonly create: (backend: BackendChoice, data: Data) => Model;
}

const seeded = (): { maxIter: number; randomState: number } => ({
  maxIter: numberIn('iterations'),
  randomState: numberIn('seed'),
});

/** Too large for mean shift to move every row, which costs their number squared. */
const isLarge = (data: Data): boolean => Array.isArray(data) && data.length > 10_000;

const METHODS = {
  mixture(): Method {
    const covarianceType = chosen<CovarianceType>('covariance');
    const options = {
      ...seeded(),
      nComponents: numberIn('clusters'),
      covarianceType,
      initParams: chosen<'kmeans' | 'k-means++' | 'randomFromData'>('init'),
    };
    return {
      objective: 'Mean log-likelihood',
      covarianceType,
      create: (backend) => new GaussianMixture({ ...options, backend }),
    };
  },
  kMeans(): Method {
    const options = { ...seeded(), nClusters: numberIn('clusters') };
    return { objective: 'Inertia', create: (backend) => new KMeans({ ...options, backend }) };
  },
  cMeans(): Method {
    const fuzziness = numberIn('fuzziness');
    const options = { ...seeded(), nClusters: numberIn('clusters'), fuzziness, tol: 1e-3 };
    return {
      objective: 'c-means objective',
      fuzziness,
      create: (backend) => new FuzzyCMeans({ ...options, backend }),
    };
  },
  meanShift(): Method {
    const bandwidth = numberIn('bandwidth');
    const options = {
      maxIter: numberIn('iterations'),
      bandwidth: Number.isNaN(bandwidth) ? undefined : bandwidth,
      kernel: chosen<'gaussian' | 'flat'>('kernel'),
    };
    return {
      objective: 'Longest move',
      create: (backend, data) => new MeanShift({ ...options, backend, binSeeding: isLarge(data) }),
    };
  },
};

export function chosenMethod(): Method {
  return METHODS[chosen<keyof typeof METHODS>('method')]();
}

export function fit(
  method: Method,
  data: Data,
  { backend, ...call }: Pick<Run, 'backend'> & FitOptions<Parameters>,
): Promise<Model> {
  return method.create(backend, data).fit(data, call);
}

export function centersOf(model: Model): number[][] {
  return model instanceof GaussianMixture ? model.means : model.centers;
}
