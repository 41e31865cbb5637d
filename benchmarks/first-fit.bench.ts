import { execFileSync } from 'node:child_process';
import { GaussianMixture } from 'gpu-em';
import { flatBlobs } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { record, scaled } from './harness.js';

describe('a whole fit', () => {
  it('as the first call in a process', async () => {
    const rows = scaled(1_000_000);
    const args = ['--import', 'tsx', 'benchmarks/first-fit.ts', String(rows)];
    const { model, milliseconds, megabytes } = JSON.parse(
      execFileSync(process.execPath, args, { encoding: 'utf8' }),
    );
    const { data } = flatBlobs({ rows: 32_000, columns: 32, groups: 32 });
    const exact = GaussianMixture.load(model, { backend: 'cpu' });
    expectClose(exact.lowerBound, await exact.score(data), 0.005);
    const note = `peak memory ${Math.round(megabytes.peak)} MB, with an input of ${megabytes.input} MB`;
    record({
      work: `whole diagonal fit, ${rows} × 32 × 32`,
      on: model.fit.backend,
      ms: Math.round(milliseconds),
      note,
    });
  });
});
