// A stream's memory should not grow with its rows.
import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { GaussianMixture } from 'gpu-em';
import { flatBlobs } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { CPUS, GPUS, record } from './harness.js';
import { scaled } from './support/settings.js';
import { iterationTimes, measure } from './support/timing.js';

const [COLUMNS, GROUPS] = [8, 4];
const workOf = (rows) => `diag, ${rows} × ${COLUMNS} × ${GROUPS}`;

describe('a stream', () => {
  for (const { name } of [...CPUS.slice(0, 1), ...GPUS.slice(0, 1)]) {
    for (const rows of [20_000_000, 100_000_000].map(scaled)) {
      it(`of ${rows} sorted rows on ${name}`, () => {
        const request = JSON.stringify({ rows, columns: COLUMNS, groups: GROUPS, backend: name });
        const args = ['benchmarks/support/stream-in-child.js', request];
        const result = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
        const { ends, passes, wholeMs, processorMs, sourceMs, megabytes, means } = result;
        const note =
          `peak ${megabytes} MB; the source takes ${Math.round(sourceMs)} ms a pass; ` +
          `the whole fit ${passes} passes, ${Math.round(wholeMs)} ms, ${Math.round(processorMs)} ms of processor time`;
        record({ work: `${workOf(rows)}, streamed`, on: name, ms: iterationTimes(ends).ms, note });
        expectClose(
          means.toSorted((a, b) => a - b),
          [0, 10, 20, 30],
          0.05,
        );
        expect(megabytes).to.be.below(500);
      });
    }

    it(`beside rows in memory on ${name}`, async () => {
      const rows = scaled(20_000_000);
      const { data, centers } = flatBlobs({ rows, columns: COLUMNS, groups: GROUPS, gap: 10 });
      const options = { nComponents: GROUPS, covarianceType: 'diag', meansInit: centers };
      const { ms, means } = await measure(async () => {
        const ends = [];
        const model = new GaussianMixture({ ...options, maxIter: 3, tol: 0, backend: name });
        await model.fit(data, { onProgress: () => ends.push(performance.now()) });
        return { ...iterationTimes(ends), means: model.means };
      });
      record({ work: `${workOf(rows)}, in memory`, on: name, ms });
      expectClose(means, centers, 0.05);
    });
  }
});
