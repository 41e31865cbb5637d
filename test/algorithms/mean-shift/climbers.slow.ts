import { onEach } from '../../support/backends.js';
import { blobs } from '../../support/data.js';
import { expectFollowsCpu } from '../../support/mean-shift.js';

onEach(
  'the tuned climb',
  (backend) => {
    for (const [columns, count] of [
      [1, 33_001],
      [4, 1031],
      [12, 5],
    ]) {
      it(`follows the CPU with ${count} points in ${columns} columns`, async () => {
        const { data } = blobs({ rows: Math.max(count, 70), columns, groups: 3 });
        const options = { bandwidth: 4, seeds: data.slice(0, count), maxIter: 2, tol: 0 };
        await expectFollowsCpu(backend, options, data.slice(0, 70));
      });
    }
  },
  ['webgpu with large tiles'],
);
