import { FuzzyCMeans, GaussianMixture, KMeans } from 'gpu-em';
import { flatBlobs, mixtureStart } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { GPUS, record, scaled, timeIterations } from './harness.js';

const mixture = (type, pipeline) => (centers, options) =>
  new GaussianMixture({ ...mixtureStart(centers, type), pipeline, ...options });
const kMeans = (centers, options) =>
  new KMeans({ nClusters: centers.length, centersInit: centers, ...options });

const cMeans = (centers, options) =>
  new FuzzyCMeans({ nClusters: centers.length, centersInit: centers, ...options });

const JOBS = [
  { title: 'diagonal mixture', columns: 32, groups: 32, model: mixture('diag', 'fused') },
  {
    title: 'diagonal mixture, staged',
    columns: 32,
    groups: 32,
    model: mixture('diag', 'staged'),
    iterations: 60,
  },
  { title: 'full mixture', columns: 16, groups: 16, model: mixture('full', 'fused') },
  { title: 'full mixture', columns: 3, groups: 8, model: mixture('full', 'fused') },
  { title: 'k-means', columns: 32, groups: 32, model: kMeans },
  { title: 'c-means', columns: 32, groups: 32, model: cMeans },
];

describe('one iteration', () => {
  for (const { title, columns, groups, model, iterations = 1000 } of JOBS) {
    const rows = scaled(1_000_000);
    const work = `${title}, ${rows} × ${columns} × ${groups}`;
    it(work, async () => {
      // Groups that overlap, so that every row counts towards every component.
      const { data, centers } = flatBlobs({ rows, columns, groups, gap: 0.5 });
      const exact = await timeIterations(
        model(centers, { backend: 'cpu', maxIter: 2, tol: 0 }),
        data,
      );
      record({ work, on: 'cpu', ms: Number(exact.milliseconds.toPrecision(3)) });
      for (const backend of GPUS) {
        // A resting GPU takes about a second to raise its clock.
        const maxIter = backend.name === 'webgpu' ? iterations : 3;
        const timed = await timeIterations(model(centers, { backend, maxIter, tol: 0 }), data);
        expectClose(timed.objectives.slice(0, 2), exact.objectives, 1e-5);
        record({ work, on: backend.name, ms: Number(timed.milliseconds.toPrecision(3)) });
      }
    });
  }
});
