import { expect } from 'chai';
import { GaussianMixture } from '../../../src/index.js';
import { blobs, mixtureStart, quiet } from '../../support/data.js';

describe('a mixture whose components begin alike', () => {
  it('names each one that repeats an earlier one, and no other', async () => {
    const { data } = blobs({ rows: 200, columns: 2, groups: 2, gap: 1 });
    const [here, there] = data;
    const start = mixtureStart([here, there, here, [0, 0], here], 'diag');
    const model = new GaussianMixture({ ...start, maxIter: 2, tol: 0, backend: 'cpu' });
    await model.fit(data, quiet);
    expect(model.warnings.map(({ message }) => message)).to.include(
      'Components 2, 4 have the same parameters as another. Lower nComponents.',
    );
  });
});
