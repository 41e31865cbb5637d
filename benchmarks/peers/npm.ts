// The npm packages. Each is given nested rows, made before the clock starts, and returns one fit.
// `cholesky-tools` is installed for `gaussian-mixture-model`, which imports it without declaring it.
// `expectation-maximization` is left out because it takes neither a start nor a number of iterations.
import { nestedRows } from '../support/jobs.js';
import { COMPARED_POINTS } from '../support/ours.js';
import { clocked, iterationTimes, measure } from '../support/timing.js';
import { hasPackage } from './install.js';

const MODELS = '@ai-on-browser/data-analysis-models';

function timeSteps(iterations, step) {
  const ends = Array.from({ length: iterations }, () => {
    step();
    return performance.now();
  });
  return iterationTimes(ends);
}

async function gaussianMixtureModel(rows, { start, iterations }) {
  const { default: Mixture } = await import('gaussian-mixture-model');
  const identity = start[0].map((_, i, row) => row.map((__, j) => Number(i === j)));
  const covariances = start.map(() => identity);
  const model = new Mixture({ means: start, covariances, bufferSize: rows.length });
  for (const row of rows) model.addPoint(row);
  return { ...timeSteps(iterations, () => model.runEM(1)), centers: model.means };
}

async function mlKMeans(rows, { start, iterations }) {
  const { kmeansGenerator } = await import('ml-kmeans');
  const options = { initialization: start, maxIterations: iterations, tolerance: -1 };
  const steps = kmeansGenerator(rows, start.length, options);
  let centers;
  return { ...timeSteps(iterations, () => (centers = steps.next().value.centroids)), centers };
}

async function cMeans(rows, { start, iterations }) {
  const { default: FuzzyCMeans } = await import(`${MODELS}/lib/model/fuzzy_cmeans`);
  const model = new FuzzyCMeans(2);
  model.init(rows);
  // It takes no start, and its state is the memberships, so it is given those of the start.
  const closeness = start.map((center) =>
    rows.map((row) => 1 / Math.max(model._distance(row, center) ** 2, 1e-30)),
  );
  const totals = rows.map((_, i) => closeness.reduce((sum, ofCenter) => sum + ofCenter[i], 0));
  model._u = closeness.map((ofCenter) => ofCenter.map((value, i) => value / totals[i]));
  return { ...timeSteps(iterations, () => model.fit()), centers: model._c };
}

async function flatMeanShift(rows, { iterations }) {
  const { default: MeanShift } = await import(`${MODELS}/lib/model/mean_shift`);
  return clocked(() => {
    const model = new MeanShift(1, 1);
    model.init(rows);
    for (let i = 0; i < iterations; i++) model.fit();
    model.predict();
    return { centers: model._centroids.slice(0, COMPARED_POINTS) };
  });
}

/** It moves the data with the points, so only its first iteration is the same as ours. */
async function druidMeanShift(rows, { iterations }) {
  const { MeanShift } = await import('@saehrimnir/druidjs');
  return clocked(() => {
    const { _points } = new MeanShift(rows, { bandwidth: 1, max_iter: iterations, tolerance: 0 });
    const compared = Math.min(COMPARED_POINTS, rows.length);
    return { centers: Array.from({ length: compared }, (_, i) => _points.row(i)) };
  });
}

const PEERS = {
  full: ['gaussian-mixture-model', gaussianMixtureModel],
  kMeans: ['ml-kmeans', mlKMeans],
  cMeans: [MODELS, cMeans],
  flatShift: [MODELS, flatMeanShift],
  meanShift: ['@saehrimnir/druidjs', druidMeanShift],
};

export async function timeNpmPeer(job) {
  const [on, fit] = PEERS[job.algorithm];
  if (!hasPackage(on)) return { on, note: 'missing: not installed' };
  const rows = nestedRows(job);
  const result = await measure(() => fit(rows, job));
  if (result.centers.flat().some(Number.isNaN)) return { on, note: 'fails: it returns NaN' };
  return { on, ...result };
}
