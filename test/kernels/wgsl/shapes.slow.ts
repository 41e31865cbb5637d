import fc from 'fast-check';
import { PASSES } from '../../../src/passes.js';
import { onEach } from '../../support/backends.js';
import {
  DEVICE_MODELS,
  expectFitAgrees,
  expectPassAgrees,
  scaledProblem,
} from '../../support/tuned.js';

const shapes = (least, most) =>
  fc.record({
    rows: fc.integer({ min: 200, max: 600 }),
    columns: fc.integer({ min: least, max: most }),
    count: fc.integer({ min: 1, max: 21 }),
    badness: fc.constantFrom(0, 2, 5),
    seed: fc.nat(1000),
  });

function holdsAtOddShapes(columns, numRuns) {
  return (backend) => {
    const holds = (title, seed, check, arbitrary = shapes(...columns)) =>
      it(title, () =>
        fc.assert(
          fc.asyncProperty(arbitrary, (shape) => check(shape)),
          { seed, numRuns, endOnFailure: true },
        ),
      );
    PASSES.filter(({ wgsl }) => wgsl).forEach((pass, i) => {
      holds(pass.name, i, (shape) => expectPassAgrees(backend, pass, scaledProblem(shape)));
    });
    Object.entries(DEVICE_MODELS).forEach(([title, make], i) => {
      holds(`a fit of ${title}`, i, (shape) => {
        // A full covariance needs several rows for each column.
        const count = Math.min(shape.count, Math.ceil(shape.rows / (4 * shape.columns)));
        return expectFitAgrees(backend, make, scaledProblem({ ...shape, count }), {
          maxIter: 3,
          tol: 0,
        });
      });
    });
  };
}

onEach('tuned shaders at odd shapes', holdsAtOddShapes([1, 30], 4), ['webgpu']);
onEach('tuned shaders at odd shapes', holdsAtOddShapes([48, 55], 1), ['webgpu with fast forms']);
onEach('tuned shaders at odd shapes', holdsAtOddShapes([1, 19], 1), ['webgpu with large tiles']);
onEach('tuned shaders at odd shapes', holdsAtOddShapes([1, 40], 1), ['webgpu with plain tiles']);

/** Many clusters get other tiles, and a product in two parts. */
const CROWDED = {
  'c-means': { columns: 51, count: 70 },
  'diag mixture': { columns: 161, count: 67 },
  'full mixture': { columns: 15, count: 35 },
};

onEach(
  'tuned shaders at odd shapes with many clusters',
  (backend) => {
    for (const [title, shape] of Object.entries(CROWDED)) {
      const problem = () => scaledProblem({ ...shape, rows: 2200, badness: 1, seed: 1 });
      it(`a fit of ${title}`, () =>
        expectFitAgrees(backend, DEVICE_MODELS[title], problem(), { maxIter: 2, tol: 0 }));
    }
  },
  ['webgpu with large tiles'],
);

onEach(
  'tuned shaders at odd shapes with long rows',
  (backend) => {
    for (const [title, count] of Object.entries({
      'k-means': 23,
      'c-means': 11,
      'diag mixture': 9,
    })) {
      const problem = () => scaledProblem({ rows: 700, columns: 131, count, badness: 1, seed: 1 });
      it(`a fit of ${title}`, () =>
        expectFitAgrees(backend, DEVICE_MODELS[title], problem(), { maxIter: 2, tol: 0 }));
    }
  },
  ['webgpu with large tiles'],
);
