// The reference takes minutes, on one core. All GPU work comes first, so that other suites may
// have the GPU meanwhile.
import { upload } from 'gpu-em';
import { quiet } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { GPUS, record } from './harness.js';
import { compare } from './support/compare.js';
import { blobs, jobOf } from './support/jobs.js';
import { dataOf, modelFor, timeOurs } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';
import { gflops, PUBLISHED, SWEEP, sizeOf } from './support/sweep.js';

/** The most N·M·D at which the reference takes only seconds. */
const QUICK = scaled(3.2e7);

const SHAPES = [
  ...(GPUS.length > 0 ? [PUBLISHED] : []),
  ...SWEEP.map(({ shape }) => shape).filter((shape) => sizeOf(shape) <= QUICK),
];

async function oneIteration(shape, backend) {
  const job = jobOf('diag', blobs(...shape), 1);
  const data = await upload(dataOf(job), { backend });
  const model = modelFor(job, { backend });
  const started = performance.now();
  let ms;
  await model.fit(data, { ...quiet, onProgress: () => (ms = performance.now() - started) });
  data.dispose();
  return { work: job.work, ms, means: model.means };
}

describe('beside the reference', () => {
  const ours = new Map();

  before(async () => {
    await oneIteration([512, 32, 32], 'reference');
    for (const shape of SHAPES) ours.set(shape, await oneIteration(shape, GPUS[0] ?? 'cpu'));
  });

  if (GPUS.length > 0) {
    it('every GPU back end', async () => {
      const job = jobOf('diag', blobs(...PUBLISHED), SMOKE ? 2 : 10);
      const results = [];
      for (const backend of GPUS) {
        results.push({ on: backend.name, ...(await timeOurs(job, { backend })) });
      }
      compare(job, results);
    });
  }

  for (const shape of SHAPES) {
    it(`one iteration of the reference, ${shape.join(' × ')}`, async () => {
      const { work, ms, means } = await oneIteration(shape, 'reference');
      record({ work, on: 'reference', ms, gflops: gflops(shape, ms) });
      expectClose(ours.get(shape).means, means, 1e-3);
    });
  }
});
