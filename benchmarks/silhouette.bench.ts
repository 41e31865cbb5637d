// The silhouette should take at most half of scikit-learn's time, on the same cores.
import { silhouetteScore } from 'gpu-em';
import { expectClose } from '../test/support/expect.js';
import { CPUS, GPUS, record } from './harness.js';
import { scikitLearn } from './peers/processes.js';
import { blobs } from './support/jobs.js';
import { SMOKE } from './support/settings.js';
import { clocked } from './support/timing.js';

const GROUPS = 8;

describe('the silhouette', () => {
  it('beside scikit-learn', async () => {
    const data = blobs(SMOKE ? 500 : 50_000, 32, GROUPS);
    const { rows, columns, values } = data;
    const work = `silhouette, ${data.name}`;
    const job = { ...data, algorithm: 'silhouette', work };
    const [theirs] = scikitLearn([job])(job);
    record({ work, on: theirs.on, ms: theirs.ms, note: theirs.note });
    const labels = Int32Array.from({ length: rows }, (_, row) => row % GROUPS);
    for (const backend of [...CPUS, ...GPUS.slice(0, 1)]) {
      const { ms, score } = await clocked(async () => ({
        score: await silhouetteScore({ data: values, columns }, labels, { backend }),
      }));
      record({ work, on: backend.name, ms });
      if (theirs.ms) expectClose(score, theirs.objective, 1e-5);
    }
  });
});
