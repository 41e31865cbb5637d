// The reference's times at these sizes come from reference.bench.ts.
import { GPUS, record } from './harness.js';
import { blobs, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { paceOf, SMOKE } from './support/settings.js';
import { gflops, SWEEP } from './support/sweep.js';

const backend = GPUS[0] ?? { name: 'cpu' };
const ITERATIONS = GPUS.length > 0 && !SMOKE ? 20 : 3;

describe('scaling', () => {
  for (const [i, { axis, x, shape }] of SWEEP.entries()) {
    it(`${axis} = ${x}`, async () => {
      const job = jobOf('diag', blobs(...shape), ITERATIONS);
      const { ms } = await timeOurs(job, { backend }, paceOf(i));
      record({
        work: job.work,
        on: backend.name,
        ms,
        gflops: gflops(shape, ms),
        experiment: axis,
        x,
      });
    });
  }
});
