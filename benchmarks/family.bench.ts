// Choosing among the fourteen models should take a fifth of Mclust's time at most, without a GPU.
// An iteration of the Bayesian mixture should take 1.5 times the plain one's at most, or 1 ms more.
import { GaussianMixture } from 'gpu-em';
import { randomMixture } from '../test/support/mixtures.js';
import { CPUS, GPUS, record } from './harness.js';
import { mclust } from './peers/processes.js';
import { searchFamily, winnerOf } from './support/family.js';
import { blobs, count, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { scaled } from './support/settings.js';

/** Five groups in eight columns. Mclust is quickest on the first, where EM has least to do. */
const GROUPS = {
  'round groups, far apart': (rows) => blobs(rows, 8, 5, 4).values,
  'slanted groups that overlap'(rows) {
    const mixture = GaussianMixture.fromParameters(randomMixture('full', { count: 5, columns: 8 }));
    return Float32Array.from(mixture.sample(rows).samples.data);
  },
};

const searchOf = (name, rows) => ({
  work: `14 models × 1 to 9 components, ${count(rows)} × 8, ${name}`,
  rows,
  columns: 8,
  values: GROUPS[name](rows),
});

async function recordSearch(job, backend) {
  const ours = await searchFamily(job, backend);
  record({ work: job.work, on: backend.name, ms: ours.ms, note: winnerOf(ours) });
}

describe('the family of mixtures', () => {
  for (const name of Object.keys(GROUPS)) {
    it(`a search beside Mclust: ${name}`, async () => {
      const job = searchOf(name, Math.max(scaled(20_000), 200));
      await recordSearch(job, CPUS[0]);
      const [{ on, ms, note, ...theirs }] = mclust([job])(job);
      record({ work: job.work, on, ms, note: note ?? winnerOf(theirs) });
    });

    it(`a search on a GPU: ${name}`, async () => {
      if (GPUS[0]) await recordSearch(searchOf(name, scaled(1_000_000)), GPUS[0]);
    });
  }

  it('an iteration of the Bayesian mixture, beside the plain one', async () => {
    const data = blobs(scaled(1_000_000), 16, 16);
    for (const backend of [...CPUS, ...GPUS.slice(0, 1)]) {
      for (const algorithm of ['full', 'bayesian']) {
        const job = jobOf(algorithm, data, backend.hardware ? 50 : 4);
        record({ work: job.work, on: backend.name, ms: (await timeOurs(job, { backend })).ms });
      }
    }
  });
});
