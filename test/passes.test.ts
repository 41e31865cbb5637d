import { expect } from 'chai';
import * as v from 'valibot';
import { Task } from '../src/core/task.js';
import { frameOfRows } from '../src/data/frame.js';
import { summarize } from '../src/data/table.js';
import { PASSES, QUERIES } from '../src/passes.js';
import { MemoryRows } from '../src/sources/memory-rows.js';
import { using } from '../src/sources/rows.js';
import { FAST, isFloat64, onEach } from './support/backends.js';
import { expectClose } from './support/expect.js';
import { jobsFor } from './support/jobs.js';
import { problem, SHAPES } from './support/tile.js';

async function expectReference(backend, pass, made) {
  const isSum = 'statistics' in pass;
  const task = new Task();
  const table = isSum ? made.table : await summarize(made.table, undefined, task);
  const jobs = jobsFor(made).filter((job) => v.is(pass.jobSchema(table), job));
  expect(jobs, 'jobs that the pass takes').to.not.have.length(0);
  const tolerance = isFloat64(backend) ? 1e-10 : isSum ? 1e-4 : 1e-5;
  await using(MemoryRows.load(table, frameOfRows(table), [backend], task), async (rows) => {
    for (const job of jobs) {
      const expected = pass.reference(table, job);
      if (!isSum) {
        expectClose(await rows.collect(pass, job), expected, tolerance);
        continue;
      }
      const sums = await rows.sum(pass, job);
      const lengths = pass.statistics(job, table.columns);
      expect(sums).to.have.all.keys(Object.keys(expected));
      for (const name of Object.keys(expected)) {
        expect(sums[name], name).to.have.length(lengths[name]);
        expectClose(sums[name], expected[name], tolerance);
      }
    }
  });
}

onEach(
  'each pass agrees with its reference form',
  (backend) => {
    for (const pass of PASSES) {
      it(pass.name, async () => {
        for (const shape of SHAPES) await expectReference(backend, pass, await problem(shape));
      });
    }
  },
  [...FAST, 'cpu in plain loops', 'webgpu with portable kernels'],
);

describe('the list of passes and queries', () => {
  it('gives each its own name', () => {
    const names = [...PASSES, ...QUERIES].map(({ name }) => name);
    expect(new Set(names).size).to.equal(names.length);
  });
});
