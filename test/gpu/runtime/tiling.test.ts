import { expect } from 'chai';
import { GaussianMixture, KMeans, upload } from '../../../src/index.js';
import { GPUS, onEach, withTile } from '../../support/backends.js';
import { blobs, flatBlobs, mixtureStart } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';

const { data, centers } = blobs({ rows: 2999, columns: 3, groups: 5, gap: 2 });
const sampleWeight = data.map((_, i) => 1 + (i % 3));

/** Counts the floats that cross to and from the device while `work` runs. */
async function traffic({ gpu: { driver } }, work) {
  const moved = { written: 0, read: 0 };
  const { write, execute } = Object.getPrototypeOf(driver);
  driver.write = (memory, values, offset) => {
    moved.written += values.length;
    write.call(driver, memory, values, offset);
  };
  driver.execute = async (...args) => {
    const arrays = await execute.apply(driver, args);
    for (const array of arrays) moved.read += array.length;
    return arrays;
  };
  await work().finally(() => {
    delete driver.write;
    delete driver.execute;
  });
  return moved;
}

onEach(
  'tiling',
  (whole) => {
    // Three stored tiles, each cut in two by a pass.
    const backend = withTile(whole, { floats: 4096, work: 2 ** 30 });

    for (const [covarianceType, pipeline] of [
      ['full', 'fused'],
      ['diag', 'fused'],
      ['diag', 'staged'],
    ]) {
      it(`changes nothing in a ${pipeline} ${covarianceType} mixture`, async () => {
        const results = async (where) => {
          const options = {
            ...mixtureStart(centers, covarianceType),
            pipeline,
            maxIter: 3,
            tol: 0,
          };
          const model = await new GaussianMixture({ ...options, backend: where }).fit(data, {
            sampleWeight,
          });
          const perRow = [await model.scoreSamples(data), (await model.predictProba(data)).data];
          return [model.weights, model.means, model.covariances, model.lowerBound, perRow];
        };
        expectClose(await results(backend), await results('cpu'), 1e-4);
      });
    }

    it('changes nothing in k-means', async () => {
      const fit = (where) =>
        new KMeans({ nClusters: 5, centersInit: centers, backend: where }).fit(data, {
          sampleWeight,
        });
      const [tiled, exact] = [await fit(backend), await fit('cpu')];
      expectClose([tiled.centers, tiled.inertia], [exact.centers, exact.inertia], 1e-5);
      expect(tiled.labels).to.deep.equal(exact.labels);
    });

    it('sends the data up once, and reads back only statistics', async () => {
      const large = flatBlobs({ rows: 20_000, columns: 3, groups: 5 });
      const options = { ...mixtureStart(large.centers, 'diag'), tol: 0, backend: whole };
      const fit = (maxIter) =>
        traffic(whole, () => new GaussianMixture({ ...options, maxIter }).fit(large.data));
      const [two, three] = [await fit(2), await fit(3)];
      expect(two.written).to.be.within(4 * 20_000, 4.1 * 20_000);
      expect(three.written - two.written).to.be.below(100);
      expect(three.read - two.read).to.be.below(20_000 / 2);
    });

    it('holds no more scratch memory for many tiles than for one', async () => {
      const scratch = async (rows) => {
        const uploaded = await upload(data.slice(0, rows), { backend });
        const { pool } = backend.gpu;
        const resident = pool.heldFloats;
        let peak = 0;
        const onProgress = () => (peak = Math.max(peak, pool.heldFloats));
        await new GaussianMixture({ ...mixtureStart(centers, 'diag'), maxIter: 3, tol: 0 }).fit(
          uploaded,
          { onProgress },
        );
        uploaded.dispose();
        // The weights take at most as much room as the rows.
        return peak - 2 * resident;
      };
      expect(await scratch(2999)).to.be.at.most(await scratch(1280));
    });
  },
  GPUS,
);
