// `auto` beside every back end, each in a new process, since starting a GPU is part of the choice.
import { CPUS, GPUS, record } from './harness.js';
import { expectAgreement } from './support/compare.js';
import { firstCall } from './support/first-call.js';
import { count } from './support/jobs.js';
import { FULL, PACE, SMOKE } from './support/settings.js';

const ROWS = SMOKE ? [150, 1500] : [150, 15_000, 100_000, 1_000_000, ...(FULL ? [10_000_000] : [])];

/** Each back end's time for the fewest rows, which is all start-up. */
const startUp = {};

/** One whose work alone has taken a second, and longer than the best fit, only falls further behind. */
function isBeaten({ on, ms }, best) {
  startUp[on] ??= ms;
  return ms - startUp[on] > Math.max(1000, best);
}

describe('auto', () => {
  let contenders = [...GPUS, ...CPUS].map(({ name }) => name);

  for (const rows of ROWS) {
    it(`at ${rows} rows`, () => {
      const work = `diagonal mixture, ${count(rows)} × 8 × 8, a fit of 10`;
      const job = { algorithm: 'diag', shape: [rows, 8, 8, 2], iterations: 10 };
      const results = ['auto', ...contenders].map((on) => {
        // Later calls are timed only where they are quick.
        const repeatFor = rows < 1_000_000 ? Math.max(PACE.timed, 1) : 0;
        const result = firstCall({ ...job, backend: on, repeatFor });
        const { ms, laterMs, backend } = result;
        const later = laterMs ? `; later calls ${laterMs.toPrecision(3)} ms` : '';
        record({
          work,
          on,
          ms,
          laterMs,
          note: `on ${backend}${later}`,
          experiment: 'auto',
          x: rows,
        });
        return { on, ...result };
      });
      const best = Math.min(...results.map(({ ms }) => ms));
      contenders = results
        .filter((result) => result.on !== 'auto' && !isBeaten(result, best))
        .map(({ on }) => on);
      for (const result of results) expectAgreement(result, results[0]);
    });
  }
});
