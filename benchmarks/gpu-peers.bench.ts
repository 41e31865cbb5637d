// Mean shift beside PyTorch, and a mixture beside TensorFlow.js too, on the fastest GPU back end.
import { GPUS } from './harness.js';
import { pytorch, tensorFlow } from './peers/processes.js';
import { compare } from './support/compare.js';
import { blobs, jobOf, points } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';

const ROWS = scaled(1_000_000);
const ITERATIONS = SMOKE ? 3 : 50;

const JOBS = {
  'diagonal mixture': () => jobOf('diag', blobs(ROWS, 32, 32), ITERATIONS),
  'small mean shift': () => jobOf('meanShift', points(SMOKE ? 300 : 5120), SMOKE ? 3 : 100),
  'large mean shift': () => jobOf('meanShift', points(scaled(102_400)), 3),
};

for (const backend of GPUS.slice(0, 1)) {
  describe('beside the GPU peers', () => {
    const jobs = new Map();
    let inPytorch;

    before(() => {
      for (const [title, make] of Object.entries(JOBS)) jobs.set(title, make());
      inPytorch = pytorch([...jobs.values()]);
    });

    after(() => jobs.clear());

    for (const title of Object.keys(JOBS)) {
      it(title, async () => {
        const job = jobs.get(title);
        const ours = { on: backend.name, ...(await timeOurs(job, { backend })) };
        const inTensorFlow = job.algorithm === 'diag' ? tensorFlow([job])(job) : [];
        compare(job, [ours, ...inPytorch(job), ...inTensorFlow]);
      });
    }
  });
}
