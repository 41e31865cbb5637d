import { expect } from 'chai';
import { KMeans } from '../../../src/index.js';
import { FAST, onEach } from '../../support/backends.js';
import { flatBlobs } from '../../support/data.js';
import { expectClose, expectInputError } from '../../support/expect.js';

/** One more than a pass takes on every back end. Only the first and the last centre have a second row. */
const nClusters = 4097;
const centersInit = Array.from({ length: nClusters }, (_, k) => [10 * k]);
const rows = [...centersInit, [40_962], [2]];
const options = { nClusters, centersInit, maxIter: 1, tol: 0 };

function expectOneStep(model) {
  const moved = centersInit.map(([x], k) => (k % 4096 === 0 ? x + 1 : x));
  expectClose(model.centers, moved, 1e-6, 1e4);
  expectClose(model.inertia, 4, 1e-2);
  expect(Array.from(model.labels)).to.deep.equal([...centersInit.keys(), 4096, 0]);
}

onEach(
  'k-means with over 4,096 clusters',
  (backend) => {
    it('fits, predicts and measures', async () => {
      const model = await new KMeans({ ...options, backend }).fit(rows);
      expectOneStep(model);
      const queries = [[40_957], [14]];
      expect(Array.from(await model.predict(queries))).to.deep.equal([4096, 1]);
      expect(Array.from((await model.nearest(queries, 2)).indices)).to.deep.equal([
        4096, 4095, 1, 2,
      ]);
      const distances = await model.transform(queries);
      expectClose([distances.get(0, 4096), distances.get(1, 0)], [4, 13], 1e-2);
    });
  },
  FAST.filter((name) => !/without float/.test(name)),
);

describe('k-means with many clusters', () => {
  it('reads a stream', async () => expectOneStep(await new KMeans(options).fit(() => [rows])));

  it('states its limits', () => {
    expectInputError(() => new KMeans({ nClusters: 65_537 }), /nClusters.*65536/);
    const summary = { rows: 1e5, weightedRows: 1e5, columns: 4096 };
    expectInputError(() => new KMeans({ nClusters: 32_769 }).assess(summary), /× columns/);
  });

  it('gives each of 200 separate groups one centre', async () => {
    const { data } = flatBlobs({ rows: 4000, columns: 12, groups: 200, gap: 30 });
    for (const randomState of [0, 1, 2]) {
      const model = await new KMeans({ nClusters: 200, randomState }).fit(data);
      expect(new Set(model.labels.subarray(0, 200)).size).to.equal(200);
    }
  });

  it('seeds from fewer distinct rows than clusters', async () => {
    const repeats = Array.from({ length: 500 }, (_, i) => i % 40);
    const model = await new KMeans({ nClusters: 100 }).fit(repeats, { onWarning() {} });
    expect(model.inertia).to.equal(0);
    expect(model.warnings[0].message).to.match(/Only 40 of the 100/);
  });
});
