import { upload } from 'gpu-em';
import { quiet } from '../../test/support/data.js';
import { expectClose } from '../../test/support/expect.js';
import { dataOf, modelFor } from './ours.js';

const WARM_UP_ROWS = 512;

async function oneIteration(job, backend) {
  const data = await upload(dataOf(job), { backend });
  const model = modelFor(job, { backend, maxIter: 1 });
  const started = performance.now();
  let ms;
  await model.fit(data, { ...quiet, onProgress: () => (ms = performance.now() - started) });
  data.dispose();
  return { ms, means: model.means };
}

/** The reference is too slow to repeat: times one iteration, and checks that of `backends` by it. */
export async function timeReference(job, backends) {
  const values = job.values.subarray(0, WARM_UP_ROWS * job.columns);
  await oneIteration({ ...job, values }, 'reference');
  const { ms, means } = await oneIteration(job, 'reference');
  for (const backend of backends)
    expectClose((await oneIteration(job, backend)).means, means, 1e-3);
  return { on: 'reference', ms };
}
