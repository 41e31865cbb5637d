import { execFileSync } from 'node:child_process';
import { expectClose } from '../test/support/expect.js';
import { record, scaled } from './harness.js';

describe('a whole fit', () => {
  it('as the first call in a process', () => {
    const rows = scaled(1_000_000);
    const args = ['--import', 'tsx', 'benchmarks/first-fit.ts', String(rows)];
    const { backend, lowerBound, milliseconds, megabytes } = JSON.parse(
      execFileSync(process.execPath, args, { encoding: 'utf8' }),
    );
    // The likelihood of the mixture that the rows came from.
    expectClose(lowerBound, -16 * Math.log(2 * Math.PI * Math.E) - Math.log(32), 0.02);
    const note = `peak memory ${Math.round(megabytes.peak)} MB, with an input of ${megabytes.input} MB`;
    record({
      work: `whole diagonal fit, ${rows} × 32 × 32`,
      on: backend,
      ms: Math.round(milliseconds),
      note,
    });
  });
});
