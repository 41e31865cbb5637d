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
