import { expect } from 'chai';
import { cpuBackend } from '../../../src/backends/host-backend.js';
import {
  calinskiHarabaszScore,
  daviesBouldinScore,
  FuzzyCMeans,
  KMeans,
  selectClusters,
  silhouetteScore,
} from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectClose, expectRejection, rejection } from '../../support/expect.js';

// Four groups, at the corners of a tetrahedron.
const data = blobs({ rows: 200, columns: 3, groups: 1 }).data.map((row, i) =>
  row.map((value, d) => value + (i % 4 === d ? 12 : 0)),
);
const nClusters = [3, 4, 5];
const counts = (results) => results.map((result) => result.nClusters);

onEach(
  'selectClusters',
  (backend) => {
    it("gives each candidate the scores of its own model's labels", async () => {
      const sampleWeight = data.map((_, row) => row % 3);
      const options = { backend, nInit: 2 };
      const found = await selectClusters(data, { ...options, nClusters: [3, 4], sampleWeight });
      expect(counts(found.results)).to.deep.equal([4, 3]);
      for (const result of found.results) {
        const model = new KMeans({ ...options, nClusters: result.nClusters });
        const { labels, inertia } = await model.fit(data, { sampleWeight });
        const scores = [silhouetteScore, calinskiHarabaszScore, daviesBouldinScore];
        expectClose(
          [result.inertia, result.silhouette, result.calinskiHarabasz, result.daviesBouldin],
          [
            inertia,
            await Promise.all(scores.map((score) => score(data, labels, { sampleWeight }))),
          ],
          isFloat64(backend) ? 1e-10 : 1e-5,
        );
        if (result.nClusters !== 4) continue;
        expect(found.best.toJSON()).to.deep.equal(model.toJSON());
        expect(found.best.labels).to.deep.equal(labels);
      }
    });
  },
  FAST,
);

describe('selectClusters', () => {
  it('finds the groups by every criterion, for k-means and c-means', async () => {
    for (const criterion of ['silhouette', 'calinskiHarabasz', 'daviesBouldin', 'xieBeni']) {
      const estimator = criterion === 'xieBeni' ? FuzzyCMeans : KMeans;
      const options = { nClusters, criterion, estimator, nInit: 2 };
      const { best, results } = await selectClusters(data, options);
      expect(best.constructor).to.equal(estimator);
      expect(best.centers).to.have.length(4);
      const sign = /^(sil|cal)/.test(criterion) ? -1 : 1;
      const losses = results.map((result) => sign * result[criterion]);
      expect(losses).to.deep.equal(losses.toSorted((a, b) => a - b));
    }
  });

  it('loads the rows once, and scores in the metric', async () => {
    let loads = 0;
    const backend = { ...cpuBackend, load: (...given) => (loads++, cpuBackend.load(...given)) };
    const { best, results } = await selectClusters(data, { nClusters, backend, metric: 'cosine' });
    expect(loads).to.equal(1);
    const score = await silhouetteScore(data, best.labels, { metric: 'cosine' });
    expectClose(results[0].silhouette, score, 1e-12);
  });

  it('samples the same rows of a stream as of a table', async () => {
    const options = { nClusters, sampleSize: 50, nInit: 1, randomState: 5 };
    const { best, results } = await selectClusters(() => [data], options);
    const score = await silhouetteScore(data, best.labels, { sampleSize: 50, randomState: 5 });
    expectClose(results[0].silhouette, score, 1e-12);
  });

  it('ranks last what has no score, and says why', async () => {
    const few = [[0], [0], [1], [1], [9], [9]];
    const { results } = await selectClusters(few, { nClusters: [7, 1, 4, 2], ...quiet });
    expect(counts(results)).to.deep.equal([2, 1, 4, 7]);
    expect(results[1].silhouette).to.deep.equal(NaN);
    expect(results[2].reason).to.match(/Only 3 of the 4 clusters/);
    expect(results[3].reason).to.match(/only 6 rows/);
    await expectRejection(selectClusters(few, { nClusters: [7, 8] }), 'InputError', /only 6 rows/);
  });

  it('reports its progress, warns of unfinished candidates, and aborts', async () => {
    const seen = new Set();
    const onProgress = (at) => seen.add(`${at.candidate}/${at.nCandidates}: ${at.nClusters}`);
    const brief = { nClusters: [4, 9], maxIter: 2, nInit: 1, onProgress, ...quiet };
    const { best } = await selectClusters(data, brief);
    expect([...seen]).to.deep.equal(['1/2: 4', '2/2: 9']);
    expect(best.warnings[0].message).to.match(/1 other candidate did not converge/);
    const controller = new AbortController();
    const aborted = { signal: controller.signal, onProgress: () => controller.abort('stop') };
    expect(await rejection(selectClusters(data, aborted))).to.equal('stop');
  });

  it('takes clusters with no spread for the best by Calinski-Harabasz', async () => {
    const few = [0, 0, 0, 5, 5, 9, 9];
    const options = { nClusters: [2, 3, 4], criterion: 'calinskiHarabasz' };
    const { best, results } = await selectClusters(few, options);
    expect(counts(results)).to.deep.equal([3, 2, 4]);
    expect(await calinskiHarabaszScore(few, best.labels)).to.equal(1);
  });

  it('warns if no candidate has a score', async () => {
    const options = { nClusters, sampleWeight: data.map(() => 1 / 200), nInit: 1, ...quiet };
    const { best } = await selectClusters(data, { ...options, criterion: 'calinskiHarabasz' });
    expect(best.warnings[0].message).to.match(/no candidate has a score .* numbers of rows/);
    expect((await selectClusters(data, options)).best.warnings).to.deep.equal([]);
  });

  it('refuses options that suit no search', async () => {
    for (const [options, message] of [
      [{ criterion: 'xieBeni' }, /estimator: FuzzyCMeans/],
      [{ centersInit: [[0, 0, 0]] }, /no option centersInit/],
      [{ nClusters: [] }, /at least one/],
      [{ estimator: 'KMeans' }, /the class KMeans or FuzzyCMeans/],
    ]) {
      await expectRejection(selectClusters(data, options), 'InputError', message);
    }
  });
});
