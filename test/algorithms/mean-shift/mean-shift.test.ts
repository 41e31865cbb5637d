import { expect } from 'chai';
import { shiftPass } from '../../../src/algorithms/mean-shift/pass.js';
import { estimateBandwidth, MeanShift } from '../../../src/index.js';
import { FAST, GPUS, onEach, withTile } from '../../support/backends.js';
import { blobs, flatBlobs, quiet } from '../../support/data.js';
import { expectClose, expectRejection } from '../../support/expect.js';

onEach(
  'MeanShift',
  (backend) => {
    const fit = (options, rows, settings) =>
      new MeanShift({ backend, ...options }).fit(rows, { ...quiet, ...settings });

    it('labels a row by the mode that it climbs to, and predicts by the nearest', async () => {
      // The heavy row at 0 draws the one at 3, which is nearer to 5.5.
      const model = await fit({ bandwidth: 1 }, [5.5, 3, 0], { sampleWeight: [30, 0.1, 1000] });
      expectClose(model.centers, [[0], [5.5]], 0.01);
      expect([...model.labels]).to.deep.equal([1, 0, 0]);
      expect([...(await model.predict([3]))]).to.deep.equal([1]);
    });

    it('counts a row exactly on the rim of the flat kernel', async () => {
      const model = await fit({ kernel: 'flat', bandwidth: 5, seeds: [[0, 0]], maxIter: 1 }, [
        [0, 0],
        [3, 4],
        [100, 7],
      ]);
      expectClose(model.centers, [[1.5, 2]], 1e-4);
    });

    it('merges and labels whole numbers exactly one bandwidth apart as scikit-learn does', async () => {
      const options = { kernel: 'flat', bandwidth: 2, clusterAll: false };
      expectClose((await fit(options, [2, 9, 4, 7, 0, 6])).centers, [22 / 3, 4, 1], 1e-5);
      expect([...(await fit(options, [11, 2, 4, 11, 4, 6])).labels]).to.not.include(-1);
    });

    it('takes weights as copies in bin seeding and in the least bandwidth', async () => {
      const options = { kernel: 'flat', bandwidth: 1, binSeeding: true };
      const heavy = await fit(options, [0.45, 1.4, 2.45], { sampleWeight: [2, 1, 1] });
      expectClose(heavy.centers, (await fit(options, [0.45, 0.45, 1.4, 2.45])).centers, 1e-5);
      expect(
        await estimateBandwidth([0, 1, 5, 5.001], { backend, sampleWeight: [1, 1, 1, 0] }),
      ).to.equal(0.5);
    });

    it('drops a seed that no row is near, and refuses when that is all of them', async () => {
      const options = { kernel: 'flat', bandwidth: 2, clusterAll: false };
      const model = await fit({ ...options, seeds: [[50], [1]] }, [0, 1, 9]);
      expect([...model.labels]).to.deep.equal([0, 0, -1]);
      await expectRejection(
        fit({ ...options, seeds: [[50]] }, [0, 1]),
        'InputError',
        /Raise bandwidth/,
      );
    });

    if (backend.gpu) {
      it('compiles nothing new for a few points fewer, in many columns', async () => {
        const { data } = blobs({ rows: 64, columns: 20, groups: 3 });
        const fresh = withTile(backend, backend.gpu.tile);
        const programsAfter = async (points) => {
          await fit(
            { bandwidth: 5, seeds: data.slice(0, points), maxIter: 1, backend: fresh },
            data,
          );
          return fresh.gpu.programs.size;
        };
        expect(await programsAfter(64)).to.equal(await programsAfter(56));
      });
    }

    it('finds groups in many columns', async () => {
      const { data } = blobs({ rows: 90, columns: 20, groups: 3 });
      const { labels } = await fit({ bandwidth: 5 }, data);
      expect(new Set(labels).size).to.equal(3);
      expect(labels.every((label, i) => label === labels[i % 3])).to.equal(true);
    });

    it('merges into more modes than one round holds', async () => {
      const rows = Array.from({ length: 1200 }, (_, i) => 30 * (i % 600) + (i < 600 ? 0 : 1));
      const { labels, centers } = await fit({ bandwidth: 2 }, rows);
      expect(centers).to.have.length(600);
      expectClose(
        Array.from(labels, (label) => centers[label]),
        rows.map((_, i) => 30 * (i % 600) + 0.5),
        0.01 / 18_000,
        18_000,
      );
    });

    it('moves alike in one tile, where the device looks ahead, and in many', async () => {
      const { data } = blobs({ rows: 270, columns: 4, groups: 3 });
      const run = async (where) => {
        const objectives = [];
        const onProgress = ({ objective }) => objectives.push(objective);
        const model = await fit({ backend: where, bandwidth: 1.2, maxIter: 20, tol: 0 }, data, {
          onProgress,
        });
        return [objectives, model.centers];
      };
      const exact = await run('cpu');
      for (const work of [1, 2 ** 30]) {
        expectClose(
          await run(backend.gpu ? withTile(backend, { floats: 2 ** 20, work }) : 'reference'),
          exact,
          1e-4,
        );
      }
    });

    it('shows each row moving', async () => {
      const seen = [];
      const onProgress = async ({ parameters }) => seen.push((await parameters()).points);
      await fit({ bandwidth: 1, maxIter: 1, tol: 0 }, [0, 1, 0, 7], {
        onProgress,
        sampleWeight: [1, 2, 1, 0],
      });
      const pull = Math.exp(-0.5) / (1 + Math.exp(-0.5));
      expectClose(seen, [pull, 1 - pull, pull, 7], 1e-5);
    });

    it('estimates the mean distance to a neighbour, with weights as copies', async () => {
      const estimate = (rows, options) =>
        estimateBandwidth(rows, { backend, quantile: 0.5, ...options });
      expectClose(await estimate([0, 1, 4, 10]), (1 + 1 + 3 + 6) / 4, 1e-6);
      expectClose(
        await estimate([0, 1, 4], { sampleWeight: [1, 2, 3], quantile: 0.7 }),
        await estimate([0, 1, 1, 4, 4, 4], { quantile: 0.7 }),
        1e-6,
      );
    });

    it('keeps distinct rows apart when the estimate is 0', async () => {
      const { centers } = await fit({ kernel: 'flat' }, [1, 1, 1, 2, 2, 2, 2.01, 2.01]);
      expectClose(centers, [[2], [1], [2.01]], 1e-6);
    });
  },
  FAST,
);

describe('MeanShift', () => {
  it('takes the normal-reference bandwidth for the Gaussian kernel', async () => {
    const model = await new MeanShift().fit([
      [0, 0],
      [2, 6],
    ]);
    expectClose(model.bandwidth, Math.sqrt(5) * (4 / 12) ** (1 / 8), 1e-12);
  });

  it('estimates from a sample close to what all rows give', async () => {
    const { data } = flatBlobs({ rows: 3000, columns: 2, groups: 4 });
    expectClose(
      await estimateBandwidth(data, { nSamples: 1000 }),
      await estimateBandwidth(data),
      0.05,
    );
  });

  it('spends nothing on points that have settled', async () => {
    const cpu = shiftPass.wasm;
    const moved = [];
    shiftPass.wasm = (block, job) => moved.push(job.count) && cpu(block, job);
    await new MeanShift({ bandwidth: 1 })
      .fit([0, 1.5, 100, 200])
      .finally(() => (shiftPass.wasm = cpu));
    expect(moved.slice(0, 3)).to.deep.equal([4, 2, 2]);
  });

  it('predicts among more modes than one pass takes', async () => {
    const rows = Array.from({ length: 4500 }, (_, i) => 10 * i);
    const model = await new MeanShift({ kernel: 'flat', bandwidth: 1 }).fit(rows);
    expect(
      Array.from(await model.predict([0, 44_989]), (label) => model.centers[label][0]),
    ).to.deep.equal([0, 44_990]);
  });
});

onEach(
  'MeanShift',
  (backend) => {
    it('ends alike in several flights, which regroup as their points settle', async () => {
      const { data } = blobs({ rows: 700, columns: 2, groups: 4, gap: 3 });
      const options = { bandwidth: 0.7, tol: 1e-3 };
      const exact = await new MeanShift({ ...options, backend: 'cpu' }).fit(data);
      // Room for one move of 300 points.
      const tile = { floats: 2 ** 20, work: 300 * 768 * 7 };
      const model = await new MeanShift({ ...options, backend: withTile(backend, tile) }).fit(data);
      expectClose(model.centers, exact.centers, 1e-3);
      expect(model.labels).to.deep.equal(exact.labels);
      expect(model.nIter).to.equal(exact.nIter);
    });

    it('converges on a move of exactly the tolerance, which float32 rounds up', async () => {
      const model = new MeanShift({ bandwidth: 10, tol: 0.1, seeds: [[1]], backend });
      await model.fit([[0], [0]]);
      expect([model.converged, model.nIter]).to.deep.equal([true, 1]);
    });
  },
  GPUS,
);
