import { expect } from 'chai';
import fc from 'fast-check';
import * as v from 'valibot';
import { lloydPass } from '../../../src/algorithms/k-means/pass.js';
import { reassignPass } from '../../../src/algorithms/k-means/running-sums.js';
import {
  centersOf,
  distancesPass,
  nearestLabelPass,
  nearestPass,
} from '../../../src/algorithms/shared/distances.js';
import { LIMITS } from '../../../src/core/limits.js';
import { Random } from '../../../src/core/random.js';
import { BoundsKeeper } from '../../../src/cpu/bounds.js';
import { loadWasm } from '../../../src/cpu/wasm/module.js';
import { PASSES } from '../../../src/passes.js';
import { expectClose } from '../../support/expect.js';
import { jobsFor } from '../../support/jobs.js';

await loadWasm();

const shapes = fc.record({
  rows: fc.integer({ min: 1, max: 300 }),
  columns: fc.integer({ min: 1, max: 21 }),
  count: fc.integer({ min: 1, max: 13 }),
  seed: fc.nat(),
});

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 17, numRuns });
const filled = (length, entry) => Float64Array.from({ length }, (_, at) => entry(at));

/** Ways to spoil a value of unit noise. */
const SCALINGS = {
  'unit noise': (x) => x,
  'a far origin': (x) => 1.7e9 + x,
  'unlike columns': (x, d) => x * 1000 ** ((d % 5) - 2),
  'a few outliers': (x) => (x > 2.5 ? 1e60 * x : x),
  'huge values': (x) => 1e99 * x,
  'values whose squares underflow': (x) => 1e-161 * x,
  ties: (x) => Math.round(x),
  'near ties': (x) => Math.round(x) + 1e-7 * x,
};

/** Rows, and centres that are drawn as the rows are, or are rows. */
function sample({ rows, columns, count, seed }, scaling) {
  const random = new Random(seed);
  const points = (amount) =>
    filled(amount * columns, (at) => scaling(random.normal(), at % columns));
  const [values, centers] = [points(rows), points(count)];
  centers.set(values.subarray(0, columns), (seed % count) * columns);
  const weights = filled(rows, (i) => (i % 5) / 2);
  return { rows, columns, count, values, weights, centers, random };
}

function metricsFor({ columns, random }) {
  const scales = filled(columns, () => 0.5 + random.uniform());
  const factor = filled(columns ** 2, (at) => (at % columns <= at / columns ? random.normal() : 0));
  const whitening = { factor, origin: filled(columns, () => random.normal()) };
  return [{ manhattan: true }, { scales }, { whitening }];
}

/** Entries that cancel are judged by the largest of their kind. */
function expectSame(actual, expected) {
  if (!ArrayBuffer.isView(expected)) {
    expect(actual).to.have.all.keys(Object.keys(expected));
    for (const name of Object.keys(expected)) expectSame(actual[name], expected[name]);
    return;
  }
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-300);
  expectClose(actual, expected, 1e-11, largest);
}

function expectPlain(made, jobs) {
  for (const pass of PASSES.filter(({ wasm }) => wasm)) {
    for (const job of jobs.filter((one) => v.is(pass.jobSchema(made), one))) {
      expectSame(pass.wasm(made, job), pass.plain(made, job));
    }
  }
}

describe('the tuned forms', () => {
  for (const name of ['unit noise', 'a far origin', 'unlike columns', 'huge values', 'ties']) {
    it(`agree with the plain ones at any shape, on ${name}`, () => {
      check(12, shapes, (shape) => {
        const made = sample(shape, SCALINGS[name]);
        expectPlain(made, jobsFor(made));
      });
    });
  }

  it('agree with them in every metric, and at any fuzziness', () => {
    check(12, shapes, fc.constantFrom(1.001, 1.5, 2, 30), (shape, fuzziness) => {
      const made = sample(shape, SCALINGS['unit noise']);
      const jobs = metricsFor(made).map((metric) => centersOf(made.centers, made.columns, metric));
      expectPlain(made, [...jobs, ...jobs.map((job) => ({ ...job, fuzziness }))]);
    });
  });

  it('agree with them where a distance overflows in the last row', () => {
    const made = sample({ rows: 3, columns: 2, count: 2, seed: 1 }, SCALINGS['unit noise']);
    made.values[5] = 1e100;
    const { gaussians, anchors } = jobsFor(made).findLast((job) => job?.gaussians?.dense);
    const factors = gaussians.factors.map((entry) => 1e60 * entry);
    expectPlain(made, [{ gaussians: { ...gaussians, factors }, anchors }]);
  });

  it('agree with them on a job that outgrows the first memory', () => {
    const made = sample({ rows: 3, columns: 600, count: 4096, seed: 1 }, (x) => x);
    const job = centersOf(made.centers, made.columns);
    expectSame(nearestPass.wasm(made, job), nearestPass.plain(made, job));
  });

  it('read float32 rows wherever they begin', () => {
    check(20, shapes, fc.nat(3), (shape, offset) => {
      const made = sample(shape, Math.fround);
      const narrow = Float32Array.of(...filled(offset, () => NaN), ...made.values).subarray(offset);
      const job = centersOf(made.centers, made.columns);
      expect(lloydPass.wasm({ ...made, values: narrow }, job)).to.deep.equal(
        lloydPass.wasm(made, job),
      );
    });
  });
});

describe('the screen and the bounds', () => {
  /** Alone, a centre is measured exactly, by the same sum as among others. */
  function labelsOneByOne(made, centers) {
    const { columns, count } = made;
    const pairs = Array.from({ length: count }, (_, k) =>
      nearestPass.wasm(made, centersOf(centers.subarray(k * columns, (k + 1) * columns), columns)),
    );
    return filled(made.rows, (i) => {
      const distances = pairs.map((own) => own[2 * i + 1]);
      return distances.indexOf(Math.min(...distances));
    });
  }

  for (const [name, scaling] of Object.entries(SCALINGS)) {
    it(`change no label and no sum while centres move, on ${name}`, () => {
      check(16, shapes, fc.boolean(), (few, hasMany) => {
        const shape = {
          ...few,
          count: (few.count + (hasMany ? 320 / (few.columns + 2) : 0)) | 0,
        };
        const made = sample(shape, scaling);
        const keeper = new BoundsKeeper(made.rows);
        let { centers } = made;
        const rounders = filled(2 * (made.columns + 1), () => 3 * 2 ** 20);
        const origin = made.values.slice(0, made.columns);
        for (const [turn, share] of [0, 0, 1e-9, 0.01, 0.1, 0, 1, 0.03, 0.01, 0.01].entries()) {
          const before = turn > 0 ? centers : undefined;
          const { centers: targets } = sample(
            { ...shape, seed: (made.random.uniform() * 1e9) | 0 },
            scaling,
          );
          centers = centers.map((value, at) => value + share * (targets[at] - value));
          const job = { ...centersOf(centers, made.columns), before, origin, rounders };
          const labels = labelsOneByOne(made, centers);
          expect(nearestLabelPass.wasm(made, job)).to.deep.equal(labels);
          const bounds = keeper.take(job);
          keeper.giveBack();
          // A pass that is aborted leaves the entries as they were.
          if (turn === 7) continue;
          const moved = reassignPass.wasm({ ...made, bounds }, job);
          expect(moved).to.deep.equal(reassignPass.wasm(made, job));
          const words = new Int32Array(bounds.entries.limits.buffer);
          const kept = filled(made.rows, (i) => words[2 * i] & (LIMITS.clusters - 1));
          expect(kept).to.deep.equal(labels);
        }
      });
    });
  }

  it('leave a row no more lead than it has', () => {
    for (const scaling of Object.values(SCALINGS)) {
      check(16, shapes, (shape) => {
        const made = sample({ ...shape, count: 1 + shape.count }, scaling);
        const { rows, columns, count, values, centers } = made;
        const rounders = filled(2 * (columns + 1), () => 3 * 2 ** 20);
        const job = { ...centersOf(centers, columns), origin: values.slice(0, columns), rounders };
        const bounds = new BoundsKeeper(rows).take(job);
        reassignPass.wasm({ ...made, bounds }, job);
        const distances = distancesPass.plain(made, job).map(Math.sqrt);
        bounds.entries.limits.forEach((limit, i) => {
          const [own, next] = distances.slice(i * count, (i + 1) * count).sort();
          // No centre has moved, so the drift is only its rounding.
          expect(limit).to.be.at.most(next - own + bounds.history.now[0]);
        });
      });
    }
  });

  it('hold where every column rounds the same way, at the most columns', () => {
    const made = sample({ rows: 40, columns: 4096, count: 6, seed: 1 }, (x) => 1 + 1e-4 * x);
    made.centers = made.centers.map((value, at) => (at < 3 * 4096 ? value : -value));
    expect(nearestLabelPass.wasm(made, centersOf(made.centers, 4096))).to.deep.equal(
      labelsOneByOne(made, made.centers),
    );
  });
});
