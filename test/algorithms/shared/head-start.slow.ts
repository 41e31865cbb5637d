import { expect } from 'chai';
import { GaussianMixture, KMeans } from '../../../src/index.js';
import { onEach, withTile } from '../../support/backends.js';
import { flatBlobs, quiet } from '../../support/data.js';
import { expectRejection } from '../../support/expect.js';

const { data } = flatBlobs({ rows: 2 ** 19, columns: 2, groups: 3, gap: 1 });
const spoiled = { ...data, data: data.data.with(-1, NaN) };

const MODELS = {
  'k-means': (options) => new KMeans({ nClusters: 3, ...options }),
  'a mixture': (options) =>
    new GaussianMixture({ nComponents: 3, covarianceType: 'diag', ...options }),
};

onEach(
  'a large fit',
  (shared) => {
    for (const [title, make] of Object.entries(MODELS)) {
      it(`of ${title} compiles its shaders before its rows have passed their check`, async () => {
        const backend = withTile(shared, shared.gpu.tile);
        const foresee = backend.foresee.bind(backend);
        let foreseen = Promise.resolve();
        backend.foresee = (...given) => (foreseen = foresee(...given));
        const model = make({ backend, maxIter: 2 });
        await expectRejection(model.fit(spoiled, quiet), 'InputError', /NaN at row 524287/);
        await foreseen;
        const { programs, pool } = backend.gpu;
        const compiled = programs.size;
        expect([compiled > 4, pool.heldFloats]).to.deep.equal([true, 0]);
        await model.fit({ ...data, data: data.data.subarray(0, 40_000) }, quiet);
        expect(programs.size).to.equal(compiled);
      });
    }
  },
  ['webgpu with plain tiles'],
);
