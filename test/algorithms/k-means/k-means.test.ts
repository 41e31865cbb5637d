import { expect } from 'chai';
import { KMeans } from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { blobs, flatBlobs, quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';

onEach(
  'KMeans',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-12 : 1e-5;

    it('gives distances, labels and a score from its centres', async () => {
      const model = new KMeans({
        backend,
        nClusters: 2,
        centersInit: [
          [1, 1],
          [5, 5],
        ],
      });
      await model.fit([
        [-1, 0],
        [1, 0],
        [6, 7],
        [6, 9],
      ]);
      expectClose(
        [model.centers, model.inertia],
        [
          [
            [0, 0],
            [6, 8],
          ],
          4,
        ],
        tolerance,
      );
      expectClose((await model.transform([[0, 8]])).data, [8, 6], tolerance);
      expect(
        await model.predict([
          [0, 8],
          [1, 1],
        ]),
      ).to.deep.equal(Int32Array.of(1, 0));
      expectClose(await model.score([[0, 8]], { sampleWeight: [2] }), -72, tolerance);
    });

    it('founds an empty cluster on the row farthest from its centre', async () => {
      const model = new KMeans({
        backend,
        nClusters: 3,
        centersInit: [[0], [10], [1000]],
        maxIter: 1,
        tol: 0,
      });
      await model.fit([-1, 1, 9, 11, 14, 90], { sampleWeight: [1, 1, 1, 1, 1, 0] });
      expectClose(model.centers, [[0], [10], [14]], tolerance);
    });

    it('founds two empty clusters alike from heavy rows and from copies', async () => {
      const options = { backend, nClusters: 3, centersInit: [[0], [100], [200]] };
      const heavy = await new KMeans(options).fit([0, 1, 4, 6, 10], {
        sampleWeight: [1, 1, 1, 1, 3],
      });
      expectClose(
        heavy.centers,
        (await new KMeans(options).fit([0, 1, 4, 6, 10, 10, 10])).centers,
        tolerance,
      );
    });

    it('measures from a single centre near 0', async () => {
      const model = await new KMeans({ backend, nClusters: 1 }).fit([-1, 1, 1e-15]);
      expectClose(await model.score([-1, 1]), -2, tolerance);
    });

    it('warns when there are fewer distinct rows than clusters', async () => {
      const model = await new KMeans({ backend, nClusters: 3 }).fit(
        [0.1, 0.1, 0.7, 0.7, 0.7],
        quiet,
      );
      expect(model.warnings.map(({ code }) => code)).to.deep.equal(['degenerate']);
      expectClose(model.inertia, 0, 1e-12);
    });

    it('moves with the data at scales beyond float32', async () => {
      const { data } = blobs({ rows: 200, columns: 2, groups: 4 });
      const plain = await new KMeans({ backend, nClusters: 4 }).fit(data);
      for (const scale of [2 ** -200, 2 ** 200]) {
        const rows = data.map((row) => row.map((x) => x * scale));
        const scaled = await new KMeans({ backend, nClusters: 4 }).fit(rows);
        expect(await scaled.predict(rows)).to.deep.equal(plain.labels);
        expectClose(scaled.inertia / scale ** 2, plain.inertia, tolerance);
      }
    });

    it('seeds a cluster of one distant row, which a plain sample would miss', async () => {
      const { data } = flatBlobs({ rows: 100_000, columns: 2, groups: 2 });
      data.data.set([5000, 5000], 2 * 77_777);
      const model = await new KMeans({ backend, nClusters: 3, maxIter: 1, tol: 0 }).fit(data);
      expectClose(model.centers[model.labels[77_777]], [5000, 5000], tolerance);
    });
  },
  FAST,
);
