// `auto`, with a GPU or without, beside scikit-learn on every core.
import { expectClose } from '../test/support/expect.js';
import { GPUS, record } from './harness.js';
import { scikitLearn } from './peers/processes.js';
import { compare } from './support/compare.js';
import { firstCall } from './support/first-call.js';
import { blobs, jobOf, photograph } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { scaled } from './support/settings.js';

const ROWS = scaled(1_000_000);
const APART = [ROWS, 32, 32, 4];

describe('beside scikit-learn', () => {
  let jobs;
  let theirs;

  before(() => {
    jobs = {
      diagonal: jobOf('diag', blobs(ROWS, 32, 32), 4),
      photograph: jobOf('full', photograph(8), 6),
      whole: jobOf('wholeFit', blobs(...APART), 10),
    };
    theirs = scikitLearn(Object.values(jobs));
  });

  after(() => (jobs = undefined));

  for (const name of ['diagonal', 'photograph']) {
    it(`an iteration: ${name}`, async () => {
      const ours = await timeOurs(jobs[name], { backend: GPUS[0] ?? 'auto' });
      compare(jobs[name], [{ on: ours.backend, ...ours }, ...theirs(jobs[name])]);
    });
  }

  it('a whole fit, as the first call in a process', () => {
    const { work, algorithm, iterations } = jobs.whole;
    const ours = firstCall({ algorithm, shape: APART, iterations, backend: 'auto' });
    const [{ on, ms, note, objective }] = theirs(jobs.whole);
    record({
      work,
      on: 'auto',
      ms: ours.ms,
      note: `${ours.note}; objective ${ours.objective.toFixed(2)}`,
    });
    record({ work, on, ms, note: ms ? `${note}; objective ${objective.toFixed(2)}` : note });
    // Their random starts differ, and either may leave two groups in one component.
    if (ms) expectClose(ours.objective, objective, 0.1);
  });
});
