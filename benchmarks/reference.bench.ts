// The size at which Kumar et al. report 164 times their CPU reference.
import { GPUS, record } from './harness.js';
import { compare } from './support/compare.js';
import { blobs, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { timeReference } from './support/reference.js';
import { SMOKE, scaled } from './support/settings.js';

if (GPUS.length > 0) {
  describe('beside the reference', () => {
    it('every GPU back end', async () => {
      const job = jobOf('diag', blobs(scaled(230_400), 32, 32), SMOKE ? 2 : 10);
      const results = [];
      for (const backend of GPUS) {
        results.push({ on: backend.name, ...(await timeOurs(job, { backend })) });
      }
      const fields = { experiment: 'reference', x: job.rows };
      compare(job, results, fields);
      record({ work: job.work, ...(await timeReference(job, GPUS)), ...fields });
    });
  });
}
