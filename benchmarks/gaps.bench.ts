// On a GPU, a table with a tenth of its cells missing should take under three times as long as a whole one.
import { Random } from '../src/core/random.js';
import { CPUS, GPUS, record } from './harness.js';
import { blobs, jobOf } from './support/jobs.js';
import { dataOf, fitByIteration, modelFor } from './support/ours.js';
import { scaled } from './support/settings.js';
import { measure } from './support/timing.js';

describe('missing cells', () => {
  for (const [algorithm, columns] of [
    ['diag', 32],
    ['kMeans', 32],
    ['full', 8],
  ]) {
    it(`an iteration: ${algorithm}`, async () => {
      const job = jobOf(algorithm, blobs(scaled(1_000_000), columns, columns), 6);
      const random = new Random(0);
      const tables = {
        complete: job.values,
        'a tenth missing': job.values.map((value) => (random.uniform() < 0.1 ? NaN : value)),
      };
      for (const backend of [...CPUS, ...GPUS]) {
        for (const [note, values] of Object.entries(tables)) {
          const model = modelFor(job, { backend, missing: 'marginalize' });
          const { ms } = await measure(() => fitByIteration(model, dataOf({ ...job, values })));
          record({ work: job.work, on: backend.name, ms, note });
        }
      }
    });
  }
});
