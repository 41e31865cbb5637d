// Ten times the rows should take ten times the time and the memory.
import { expectClose } from '../test/support/expect.js';
import { GPUS, record } from './harness.js';
import { firstCall } from './support/first-call.js';
import { blobs, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';

const ROWS = [1_000_000, 10_000_000].map(scaled);
const ITERATIONS = GPUS.length > 0 && !SMOKE ? 10 : 2;

describe('growth with the rows', () => {
  it('of a whole fit, as the first call in a process', () => {
    const objectives = ROWS.map((rows) => {
      const { work, ms, note, megabytes, objective } = firstCall({
        algorithm: 'wholeFit',
        shape: [rows, 32, 32, 4],
        iterations: ITERATIONS,
        backend: 'auto',
      });
      record({ work, on: 'auto', ms, note, megabytes });
      return objective;
    });
    // The groups are the same, but either start may leave two of them in one component.
    expectClose(objectives[1], objectives[0], 0.1);
  });

  for (const backend of GPUS.slice(0, 1)) {
    it('of an iteration', async () => {
      const objectives = [];
      for (const rows of ROWS) {
        const job = jobOf('diag', blobs(rows, 32, 32), ITERATIONS);
        const { ms, objective } = await timeOurs(job, { backend });
        record({ work: job.work, on: backend.name, ms });
        objectives.push(objective);
      }
      expectClose(objectives[1], objectives[0], 0.05);
    });
  }
});
