// This library as a contender. A result has `centers`, and the `objective` of the last iteration.
import {
  BayesianGaussianMixture,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
  upload,
} from 'gpu-em';
import { mixtureStart, quiet } from '../../test/support/data.js';
import { clocked, iterationTimes, measure } from './timing.js';

/** Mean shift is compared by where this many of the first rows end up. */
export const COMPARED_POINTS = 256;

const fromCenters = (start) => ({ nClusters: start.length, centersInit: start });

const MODELS = {
  diag: (start, options) => new GaussianMixture({ ...mixtureStart(start, 'diag'), ...options }),
  full: (start, options) => new GaussianMixture({ ...mixtureStart(start, 'full'), ...options }),
  bayesian: (start, options) =>
    new BayesianGaussianMixture({ nComponents: start.length, meansInit: start, ...options }),
  kMeans: (start, options) => new KMeans({ ...fromCenters(start), ...options }),
  cMeans: (start, options) => new FuzzyCMeans({ ...fromCenters(start), ...options }),
  meanShift: (_, options) => new MeanShift({ bandwidth: 1, ...options }),
  // The flat kernel does not count its first move.
  flatShift: (_, options) =>
    new MeanShift({ bandwidth: 1, kernel: 'flat', ...options, maxIter: options.maxIter - 1 }),
  wholeFit: (start, options) =>
    new GaussianMixture({ nComponents: start.length, covarianceType: 'diag', ...options }),
  wholeKMeans: (start, options) => new KMeans({ nClusters: start.length, ...options }),
  wholeCosine: (start, options) => MODELS.wholeKMeans(start, { metric: 'cosine', ...options }),
};

/** Without a number of iterations, the model stops by its own rule. */
export const modelFor = ({ algorithm, start, iterations }, options) =>
  MODELS[algorithm](start, { ...(iterations && { maxIter: iterations, tol: 0 }), ...options });

export const dataOf = ({ values, columns }) => ({ data: values, columns });

export async function fitByIteration(model, data) {
  const ends = [];
  let objective;
  const onProgress = (progress) => {
    ends.push(performance.now());
    objective = progress.objective;
  };
  await model.fit(data, { ...quiet, onProgress });
  const centers = model.means ?? model.centers;
  return { ...iterationTimes(ends), centers, objective, backend: model.backend };
}

async function timeMeanShift(job, options, pace) {
  const fit = (more) => modelFor(job, options).fit(dataOf(job), { ...quiet, ...more });
  let centers;
  const onProgress = async ({ iteration, maxIter, parameters }) => {
    if (iteration === maxIter) centers = (await parameters()).points.slice(0, COMPARED_POINTS);
  };
  const { backend } = await fit({ onProgress });
  const { ms } = await measure(() => clocked(fit), pace);
  return { ms, centers, backend };
}

/** A named back end keeps the data between fits, as the peers do, so that a GPU does not rest. */
export async function timeOurs(job, options, pace) {
  if (job.whole) return timeMeanShift(job, options, pace);
  const { backend } = options;
  const data = backend === 'auto' ? dataOf(job) : await upload(dataOf(job), { backend });
  try {
    return await measure(() => fitByIteration(modelFor(job, options), data), pace);
  } finally {
    data.dispose?.();
  }
}
