import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import { FuzzyCMeans, GaussianMixture, KMeans } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { quiet } from '../../support/data.js';

function draws(amount, valueOf) {
  const random = new Random(1);
  return Array.from({ length: amount }, (_, i) => valueOf(random.normal(), i));
}

const prices = draws(1000, (z) => 20 * Math.exp(0.6 * z));

onEach(
  'beside a far row',
  (backend) => {
    it('k-means goes on until the other rows have settled', async () => {
      const data = [...prices, 99999];
      const options = { nClusters: 5, backend };
      const model = await new KMeans(options).fit(data);
      const settled = await new KMeans({ ...options, tol: 0, maxIter: 60 }).fit(data);
      expect(model.warnings).to.deep.equal([]);
      expect(model.inertia / settled.inertia).to.be.closeTo(1, 0.005);
    });

    it('so does c-means', async () => {
      const data = [...prices, 1e10];
      const options = { nClusters: 4, backend };
      const model = await new FuzzyCMeans(options).fit(data);
      const settled = await new FuzzyCMeans({ ...options, tol: 0, maxIter: 100 }).fit(data);
      expect(model.warnings).to.deep.equal([]);
      expect(model.objective / settled.objective).to.be.closeTo(1, 1e-4);
    });
  },
  ['cpu', 'webgpu'],
);

describe('a mixture on a plateau', () => {
  const data = draws(600, (z, i) => z + 6 * (i % 2));
  const between = (gap) => ({
    nComponents: 2,
    weightsInit: [0.5, 0.5],
    meansInit: [[3 - gap], [3 + gap]],
    precisionsInit: [[[0.1]], [[0.1]]],
  });

  it('goes on while its small gains grow', async () => {
    const model = await new GaussianMixture(between(1)).fit(data);
    expect(model.converged).to.equal(true);
    expect(model.means.flat().map(Math.round).map(Math.abs)).to.deep.equal([0, 6]);
  });

  it('warns, and names tol, if maxIter comes before the end of the plateau', async () => {
    const model = await new GaussianMixture(between(0.3)).fit(data, quiet);
    expect(model.converged).to.equal(false);
    expect(model.warnings[0].message).to.match(/tol/);
  });

  it('keeps the parameters of the iteration at which it stops, not those that it looked ahead to', async () => {
    const overlapping = draws(600, (z, i) => z + 2 * (i % 2));
    const model = await new GaussianMixture({ nComponents: 2 }).fit(overlapping);
    const counted = new GaussianMixture({ nComponents: 2, tol: 0, maxIter: model.nIter });
    expect(model.means).to.deep.equal((await counted.fit(overlapping)).means);
  });
});
