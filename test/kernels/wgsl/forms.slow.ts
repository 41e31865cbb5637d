import { PASSES } from '../../../src/passes.js';
import { onEach, withTile } from '../../support/backends.js';
import {
  DEVICE_MODELS,
  expectFitAgrees,
  expectPassAgrees,
  scaledProblem,
} from '../../support/tuned.js';

const problem = scaledProblem({ rows: 600, columns: 5, count: 11, badness: 3, seed: 1 });

onEach(
  'tuned shaders, on badly scaled rows in three tiles,',
  (whole) => {
    const backend = withTile(whole, { floats: 256 * 5, work: 2 ** 30 });
    for (const pass of PASSES.filter(({ wgsl }) => wgsl)) {
      it(`agree with the reference for ${pass.name}`, () =>
        expectPassAgrees(backend, pass, problem));
    }
    for (const [title, make] of Object.entries(DEVICE_MODELS)) {
      it(`follow the CPU's iterations for ${title}`, () =>
        expectFitAgrees(backend, make, problem, { maxIter: 4, tol: 0 }));
    }
  },
  ['webgpu'],
);

onEach(
  'a large c-means fit',
  (backend) => {
    it('tells the other rows apart beside a far outlier', () => {
      const near = scaledProblem({ rows: 300, columns: 16, count: 4, badness: 0, seed: 1 });
      const outlier = near.data[0].with(3, 1e25);
      const [data, centers] = [near.data.with(0, outlier), [...near.centers, outlier]];
      const units = near.units.with(3, 1e25);
      const make = DEVICE_MODELS['c-means'];
      const far = { data, centers, units };
      return expectFitAgrees(backend, make, far, { maxIter: 3, tol: 0 });
    });
  },
  ['webgpu with fast forms'],
);
