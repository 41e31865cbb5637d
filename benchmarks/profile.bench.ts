// Where an iteration's time goes. A kernel is timed by repeating its launch within one submission.
import { expect } from 'chai';
import { upload } from 'gpu-em';
import { quiet } from '../test/support/data.js';
import { GPUS, record } from './harness.js';
import { blobs, jobOf } from './support/jobs.js';
import { dataOf, modelFor, timeOurs } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';
import { clocked, measure } from './support/timing.js';

const ROWS = scaled(1_000_000);
const ITERATIONS = SMOKE ? 3 : 50;
const REPEATS = SMOKE ? 1 : 20;
const PACE = { warmUp: 0, timed: SMOKE ? 0 : 100 };

const JOBS = {
  'diagonal mixture': () => jobOf('diag', blobs(ROWS, 32, 32), ITERATIONS),
  'full mixture in 16 columns': () => jobOf('full', blobs(ROWS, 16, 16), ITERATIONS),
  'full mixture in 3 columns': () => jobOf('full', blobs(ROWS, 3, 8, 2), ITERATIONS),
  'k-means': () => jobOf('kMeans', blobs(ROWS, 32, 32), ITERATIONS),
  'c-means': () => jobOf('cMeans', blobs(ROWS, 32, 32, 4), ITERATIONS),
};

/** Adds each kernel's milliseconds to `times`. */
async function timeSteps(execute, steps, times) {
  const time = async (list) => (await measure(() => clocked(() => execute(list)), PACE)).ms;
  const once = await time(steps);
  for (const step of steps) {
    const { name } = step.launch.kernel;
    const repeated = await time([...steps, ...Array(REPEATS).fill(step)]);
    times[name] = (times[name] ?? 0) + (repeated - once) / REPEATS;
  }
}

/** Stands between a fit and the device during the second iteration. */
async function timeKernels(job, backend) {
  const data = await upload(dataOf(job), { backend });
  const driver = await data.use((content) => content.backend.gpu.driver);
  const execute = driver.execute.bind(driver);
  const times = {};
  const profiling = async (steps, results) => {
    const answer = await execute(steps, results);
    await timeSteps((list) => execute(list, results), steps, times);
    expect(await execute(steps, results), 'the pass, after its repeats').to.deep.equal(answer);
    return answer;
  };
  const onProgress = ({ iteration }) => {
    driver.execute = iteration === 1 ? profiling : execute;
  };
  try {
    await modelFor(job, { backend, maxIter: 2 }).fit(data, { ...quiet, onProgress });
  } finally {
    delete driver.execute;
    data.dispose();
  }
  return times;
}

for (const backend of GPUS.slice(0, 1)) {
  describe('the parts of an iteration', () => {
    for (const [title, make] of Object.entries(JOBS)) {
      it(title, async () => {
        const job = make();
        const { ms } = await timeOurs(job, { backend });
        const kernels = Object.entries(await timeKernels(job, backend));
        const rest = kernels.reduce((left, [, time]) => left - time, ms);
        for (const [part, time] of [...kernels, ['the host and the round trip', rest]]) {
          record({ work: job.work, on: backend.name, ms: time, note: part });
        }
      });
    }
  });
}
