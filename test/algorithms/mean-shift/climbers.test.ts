import { expect } from 'chai';
import { climbCost } from '../../../src/algorithms/mean-shift/pass.js';
import { MeanShift } from '../../../src/index.js';
import { onEach, withTile } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';
import { expectFollowsCpu } from '../../support/mean-shift.js';

/** The same device, with this much work to a submission. */
function withWork(backend, work) {
  const limited = withTile(backend, backend.gpu.tile);
  limited.gpu.traits = { ...limited.gpu.traits, work };
  return limited;
}

onEach(
  'the tuned climb',
  (backend) => {
    const { data } = blobs({ rows: 301, columns: 2, groups: 3, gap: 3 });
    const sampleWeight = data.map((_, i) => i % 5);
    // The work of one move of one point, over these rows and their padding.
    const move = 512 * climbCost({ count: 1, columns: 2 }, backend.gpu.traits).work;

    for (const kernel of ['gaussian', 'flat']) {
      for (const [title, work] of Object.entries({
        'in one turn': 2 ** 30,
        'in short turns': 3 * 301 * move,
      })) {
        it(`follows the CPU ${title} with the ${kernel} kernel, and ends alike unwatched`, async () => {
          const options = { bandwidth: 1.5, kernel, maxIter: 7, tol: 0 };
          const limited = withWork(backend, work);
          const watched = await expectFollowsCpu(limited, options, data, sampleWeight);
          const unwatched = new MeanShift({ ...options, backend: limited });
          await unwatched.fit(data, { ...quiet, sampleWeight });
          expect(unwatched.centers).to.deep.equal(watched.centers);
        });
      }
    }

    it('stops with the CPU, in batches that shrink as their points settle', async () => {
      const options = { bandwidth: 1.5, tol: 1e-2 };
      let settled;
      const onProgress = async ({ parameters }) => (settled = (await parameters()).points);
      const exact = await new MeanShift({ ...options, backend: 'cpu' }).fit(data, { onProgress });
      const limited = withWork(backend, 260 * move);
      const model = await new MeanShift({ ...options, backend: limited }).fit(data);
      expect([model.nIter, model.labels]).to.deep.equal([exact.nIter, exact.labels]);
      // A centre is its cluster's densest point. Several may be as dense to all of float32's digits.
      model.centers.forEach((center, k) => {
        const gap = (point) => Math.hypot(point[0] - center[0], point[1] - center[1]);
        const own = settled.filter((_, row) => exact.labels[row] === k);
        expectClose(center, own.toSorted((a, b) => gap(a) - gap(b))[0], 1e-3);
      });
    });

    it('adds up more rows than one run holds', async () => {
      const many = blobs({ rows: 40_000, columns: 2, groups: 3 }).data;
      await expectFollowsCpu(backend, { bandwidth: 2, seeds: data.slice(0, 3), maxIter: 2 }, many);
    });
  },
  ['webgpu'],
);
