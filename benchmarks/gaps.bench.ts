// On a GPU, a table with a tenth of its cells missing should take under three times as long as a whole one.
import { upload } from 'gpu-em';
import { Random } from '../src/core/random.js';
import { quiet } from '../test/support/data.js';
import { CPUS, GPUS, record } from './harness.js';
import { blobs, jobOf } from './support/jobs.js';
import { dataOf, fitByIteration, modelFor } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';
import { clocked, measure } from './support/timing.js';

/** Iterations enough that the GPU's clock stays up, although each fit ends with work on the host. */
const LONG_FIT = 500;

const missing = 'marginalize';

function tablesOf({ values }) {
  const random = new Random(0);
  return {
    complete: values,
    'a tenth missing': values.map((value) => (random.uniform() < 0.1 ? NaN : value)),
  };
}

describe('missing cells', () => {
  for (const backend of [...CPUS, ...GPUS.slice(0, 1)]) {
    const isGpu = GPUS.includes(backend);
    // Full covariances with gaps run on the host.
    for (const [algorithm, columns] of [
      ['diag', 32],
      ['kMeans', 32],
      ...(isGpu ? [] : [['full', 8]]),
    ]) {
      it(`an iteration on ${backend.name}: ${algorithm}`, async () => {
        const rows = scaled(isGpu ? 1_000_000 : 100_000);
        const job = jobOf(algorithm, blobs(rows, columns, columns), isGpu && !SMOKE ? LONG_FIT : 6);
        for (const [note, values] of Object.entries(tablesOf(job))) {
          const data = await upload(dataOf({ ...job, values }), { backend, missing });
          const { ms } = await measure(() =>
            fitByIteration(modelFor(job, { backend, missing }), data),
          ).finally(() => data.dispose());
          record({ work: job.work, on: backend.name, ms, note });
        }
      });
    }
  }

  for (const backend of GPUS.slice(0, 1)) {
    for (const algorithm of ['wholeFit', 'wholeKMeans']) {
      it(`a whole fit on ${backend.name}: ${algorithm}`, async () => {
        const job = jobOf(algorithm, blobs(scaled(1_000_000), SMOKE ? 4 : 32, SMOKE ? 4 : 32));
        for (const [note, values] of Object.entries(tablesOf(job))) {
          const fit = () =>
            modelFor(job, { backend, missing }).fit(dataOf({ ...job, values }), quiet);
          const { ms } = await measure(() => clocked(fit), { warmUp: 0, timed: 0 });
          record({ work: job.work, on: backend.name, ms, note });
        }
      });
    }
  }
});
