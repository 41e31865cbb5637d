import { expect } from 'chai';
import { GaussianMixture, KMeans, MeanShift } from '../../src/index.js';
import { GPUS, onEach, withTile } from '../support/backends.js';
import { flatBlobs, mixtureStart, quiet } from '../support/data.js';
import { expectClose } from '../support/expect.js';
import { MODELS } from '../support/models.js';

async function agreesWithCpu(backend, data, options) {
  const fit = (where) =>
    new GaussianMixture({ ...options, maxIter: 1, tol: 0, backend: where }).fit(data, quiet);
  const [model, exact] = [await fit(backend), await fit('cpu')];
  expectClose(
    [model.means, model.covariances, model.lowerBound],
    [exact.means, exact.covariances, exact.lowerBound],
    1e-4,
  );
}

onEach(
  'large sizes',
  (backend) => {
    it('fits more than 2²⁴ values, in the tiles of a real GPU', async () => {
      const { data, centers } = flatBlobs({ rows: 600_001, columns: 31, groups: 3 });
      const wide = withTile(backend, backend.gpu.driver.tile);
      await agreesWithCpu(wide, data, mixtureStart(centers, 'diag'));
      const labels = await new KMeans({
        nClusters: 3,
        centersInit: centers,
        maxIter: 1,
        tol: 0,
        backend: wide,
      }).fitPredict(data);
      expect(labels.every((label, i) => label === i % 3)).to.equal(true);
    });

    it('fits full covariances at the limit of 256 columns', async () => {
      const { data, centers } = flatBlobs({ rows: 700, columns: 256, groups: 1 });
      await agreesWithCpu(backend, data, mixtureStart(centers, 'full'));
    });

    it('fits the limit of 4,096 columns', async () => {
      const { data, centers } = flatBlobs({ rows: 300, columns: 4096, groups: 2 });
      await agreesWithCpu(backend, data, mixtureStart(centers, 'diag'));
    });

    it('fits the limit of 4,096 components', async () => {
      const { data, centers } = flatBlobs({ rows: 8192, columns: 2, groups: 4096 });
      await agreesWithCpu(backend, data, mixtureStart(centers, 'spherical'));
    });

    for (const [columns, groups] of [
      [4096, 2],
      [2, 4096],
    ]) {
      for (const { Model, started } of MODELS.slice(1)) {
        it(`fits ${Model.name} to ${columns} columns with ${groups} clusters`, async () => {
          const { data, centers } = flatBlobs({ rows: groups + 298, columns, groups, gap: 1000 });
          const wide = Model === MeanShift ? { bandwidth: Math.sqrt(columns) } : {};
          const options = { ...started(centers), ...wide, maxIter: 1, tol: 0 };
          const fit = async (where) => {
            const model = await new Model({ ...options, backend: where }).fit(data, quiet);
            return Array.from(model.labels, (label) => model.centers[label].slice(-2));
          };
          expectClose(await fit(backend), await fit('cpu'), 1e-5, 1000);
        });
      }
    }
  },
  GPUS,
);
