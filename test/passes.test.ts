import { expect } from 'chai';
import * as v from 'valibot';
import { COVARIANCE_MODELS } from '../src/algorithms/gaussian-mixture/covariance-models.js';
import { toGaussians } from '../src/algorithms/gaussian-mixture/mixture.js';
import { centersOf } from '../src/algorithms/shared/distances.js';
import { Task } from '../src/core/task.js';
import { frameOfRows } from '../src/data/frame.js';
import { summarize } from '../src/data/table.js';
import { PASSES, QUERIES } from '../src/passes.js';
import { MemoryRows } from '../src/sources/memory-rows.js';
import { using } from '../src/sources/rows.js';
import { FAST, isFloat64, onEach } from './support/backends.js';
import { expectClose } from './support/expect.js';
import { grid, problem, SHAPES } from './support/tile.js';

function gaussiansOf({ count, columns, centers }, type) {
  const entry = (m, i, j) => (i === j ? 1 + (m + i) / 4 : 0.1);
  const covariances = grid(count, columns, (m, i) =>
    type === 'diag' ? entry(m, i, i) : grid(1, columns, (_, j) => entry(m, i, j)),
  );
  return toGaussians({
    model: COVARIANCE_MODELS[type],
    count,
    columns,
    weights: Float64Array.from(grid(1, count, (_, m) => (2 * (m + 1)) / (count * (count + 1)))),
    means: centers,
    covariances: Float64Array.from(covariances.flat()),
  });
}

/** A job of every kind. Each pass is tried on those that its schema takes. */
function jobsFor(made) {
  const { centers: means, columns } = made;
  const centers = centersOf(means, columns);
  const anchors = means.map((value) => value + 0.25);
  const gaussians = ['diag', 'full'].map((type) => gaussiansOf(made, type));
  return [
    undefined,
    centers,
    { ...centers, fuzziness: 1.7 },
    ...[true, false].map((flat) => ({ ...centers, bandwidth: 1.1 * Math.sqrt(columns), flat })),
    ...[true, false].map((dense) => ({ ...centers, anchors, dense })),
    ...gaussians,
    ...gaussians.map((one) => ({ gaussians: one, anchors })),
  ];
}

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
  FAST,
);

describe('the list of passes and queries', () => {
  it('gives each its own name', () => {
    const names = [...PASSES, ...QUERIES].map(({ name }) => name);
    expect(new Set(names).size).to.equal(names.length);
  });
});
