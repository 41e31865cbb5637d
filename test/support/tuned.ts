// What the tuned shaders are held to, on software renderers and, in the benchmarks, on real GPUs.
import { expect } from 'chai';
import * as v from 'valibot';
import { COVARIANCE_MODELS } from '../../src/algorithms/gaussian-mixture/covariance-models.js';
import { toGaussians } from '../../src/algorithms/gaussian-mixture/mixture.js';
import { centersOf } from '../../src/algorithms/shared/distances.js';
import { Random } from '../../src/core/random.js';
import { Task } from '../../src/core/task.js';
import { distances } from '../../src/cpu/plain/centers.js';
import { frameOfRows } from '../../src/data/frame.js';
import { summarize } from '../../src/data/table.js';
import { FuzzyCMeans, GaussianMixture, KMeans } from '../../src/index.js';
import { MemoryRows } from '../../src/sources/memory-rows.js';
import { using } from '../../src/sources/rows.js';
import { blobs, COVARIANCE_TYPES, mixtureStart, quiet } from './data.js';

/** Overlapping groups. With `badness`, the columns' units and offsets span that many powers of ten. */
export function scaledProblem({ rows, columns, count, badness, seed }) {
  const random = new Random(seed);
  const units = Array.from({ length: columns }, () => 10 ** (badness * (random.uniform() - 0.5)));
  const offsets = units.map((unit) => unit * (10 ** badness - 1) * random.normal());
  const scaled = (row) => row.map((value, d) => offsets[d] + units[d] * value);
  const { data, centers } = blobs({ rows, columns, groups: count, gap: 3 / columns ** 0.25, seed });
  const weights = data.map((_, i) => (i % 7 === 6 ? 0 : 100 * random.uniform()));
  return { data: data.map(scaled), centers: centers.map(scaled), units, weights };
}

/** A bandwidth that leaves no row on the rim of a flat kernel, where rounding would decide. */
function clearBandwidth(data, centers, units) {
  const squared = distances({ values: Float64Array.from(data.flat()) }, centers).sort();
  const from = squared.findIndex((value) => value > 0.9 * Math.hypot(...units) ** 2);
  const clear = squared.findIndex((value, at) => at > from && value > 1.001 * squared[at - 1]);
  return Math.sqrt(1.0005 * squared.at(from < 0 || clear < 0 ? -1 : clear - 1));
}

function jobsFor({ data, centers: nested, units }) {
  const [count, columns] = [nested.length, units.length];
  const means = Float64Array.from(nested.flat());
  const centers = centersOf(means, columns);
  const scaled = { ...centers, metric: { scales: Float64Array.from(units, (unit) => 1 / unit) } };
  const anchors = means.map((value, at) => value + units[at % columns] / 4);
  const entry = (m, a, b) => units[a] * units[b] * (a === b ? 1 + ((m + a) % 3) / 4 : 0.1);
  const gaussiansOf = (type, covarianceOf) =>
    toGaussians({
      model: COVARIANCE_MODELS[type],
      count,
      columns,
      weights: new Float64Array(count).fill(1 / count),
      means,
      covariances: Float64Array.from(nested.map((_, m) => covarianceOf(m)).flat(2)),
    });
  const gaussians = [gaussiansOf('diag', (m) => units.map((_, a) => entry(m, a, a)))];
  const mayBeDense = columns <= 256 && count * columns ** 2 < 2 ** 21;
  if (mayBeDense)
    gaussians.push(
      gaussiansOf('full', (m) => units.map((_, a) => units.map((__, b) => entry(m, a, b)))),
    );
  return [
    centers,
    scaled,
    { ...centers, fuzziness: 2 },
    { ...scaled, fuzziness: 1.4 },
    ...[true, false].map((flat) => ({
      ...centers,
      bandwidth: clearBandwidth(data, centers, units),
      flat,
    })),
    ...[mayBeDense, false].map((dense) => ({ ...centers, anchors, dense })),
    ...gaussians,
    ...gaussians.map((one) => ({ gaussians: one, anchors })),
  ];
}

/** How far `actual` is from `expected`, in the size that `sizeAt` gives each entry. */
function largestError(actual, expected, sizeAt) {
  expect(actual).to.have.length(expected.length);
  return expected.reduce(
    (most, value, at) => Math.max(most, Math.abs(actual[at] - value) / (sizeAt(at) || 1)),
    0,
  );
}

/** Each sum is judged in its own columns' units, so that a small column's errors cannot hide. */
function expectSums(actual, expected, { units }, title) {
  const columns = units.length;
  const weight = expected.weight?.reduce((a, b) => Math.max(a, b));
  const isDense = expected.scatter?.length > expected.deviation?.length;
  const other = (at) => units[(isDense ? Math.floor(at / columns) : at) % columns];
  const sizes = {
    weight: () => weight,
    deviation: (at) => weight * units[at % columns],
    scatter: (at) => weight * units[at % columns] * other(at),
  };
  for (const [name, sums] of Object.entries(expected)) {
    const sizeAt =
      sizes[name] ?? ((at) => Math.max(Math.abs(sums[at]), name === 'objective' ? 0 : 100));
    expect(largestError(actual[name], sums, sizeAt), `${title}: ${name}`).to.be.below(1e-4);
  }
}

/** Holds a pass on `backend` against `form`, for every kind of job that it takes. */
export async function expectPassAgrees(backend, pass, problem, form = 'reference') {
  const { data, units, weights } = problem;
  const task = new Task();
  const isSum = 'statistics' in pass;
  const grid = { rows: data.length, columns: units.length, values: Float64Array.from(data.flat()) };
  const table = await summarize(grid, isSum ? weights : undefined, task);
  await using(MemoryRows.load(table, frameOfRows(table), [backend], task), async (rows) => {
    for (const [i, job] of jobsFor(problem).entries()) {
      if (!v.is(pass.jobSchema(table), job)) continue;
      const expected = pass[form](table, job);
      const title = `${pass.name}, job ${i}`;
      if (isSum) {
        expectSums(await rows.sum(pass, job), expected, problem, title);
        continue;
      }
      const least =
        pass.name === 'distances' || pass.name === 'nearest'
          ? job.metric
            ? 1
            : Math.max(...units) ** 2
          : 1;
      const sizeAt = (at) => Math.max(Math.abs(expected[at]), least);
      expect(largestError(await rows.collect(pass, job), expected, sizeAt), title).to.be.below(
        1e-4,
      );
    }
  });
}

function startOf({ centers, units }, type) {
  const start = mixtureStart(centers, type);
  const inUnits = (row) => row.map((value, d) => value / units[d] ** 2);
  const precisionsInit = {
    full: () => start.precisionsInit.map((matrix) => matrix.map(inUnits)),
    tied: () => start.precisionsInit.map(inUnits),
    diag: () => start.precisionsInit.map(inUnits),
    spherical: () => centers.map(() => Math.max(...units) ** -2),
  }[type]();
  return { ...start, precisionsInit };
}

const fromCenters = ({ centers }) => ({ nClusters: centers.length, centersInit: centers });

/** Each model whose update runs on the device, started from the problem's own centres. */
export const DEVICE_MODELS = {
  'k-means': (problem, options) => new KMeans({ ...fromCenters(problem), ...options }),
  'c-means': (problem, options) => new FuzzyCMeans({ ...fromCenters(problem), ...options }),
  'scaled c-means': (problem, options) =>
    new FuzzyCMeans({ ...fromCenters(problem), metric: 'diagonal', fuzziness: 1.3, ...options }),
  ...Object.fromEntries(
    COVARIANCE_TYPES.map((type) => [
      `${type} mixture`,
      (problem, options) => new GaussianMixture({ ...startOf(problem, type), ...options }),
    ]),
  ),
};

/** Holds every iteration of a fit on `backend` against the CPU's. */
export async function expectFitAgrees(backend, make, problem, options) {
  const fitOn = async (where) => {
    const steps = [];
    const onProgress = async ({ objective, parameters }) => {
      const { means, centers } = await parameters();
      steps.push({ objective, points: (means ?? centers).flat() });
    };
    const model = make(problem, { ...options, backend: where });
    await model.fit(problem.data, { sampleWeight: problem.weights, onProgress, ...quiet });
    return { steps, model };
  };
  const [actual, expected] = [await fitOn(backend), await fitOn('cpu')];
  expect(actual.model.nIter).to.equal(expected.model.nIter);
  const { units } = problem;
  expected.steps.forEach(({ objective, points }, i) => {
    const step = actual.steps[i];
    const size = Math.max(Math.abs(objective), expected.model.means ? units.length : 0);
    expect(Math.abs(step.objective - objective) / size, `objective ${i}`).to.be.below(2e-5);
    expect(
      largestError(step.points, points, (at) => units[at % units.length]),
      `points ${i}`,
    ).to.be.below(1e-3);
  });
}
