import { expect } from 'chai';
import { GaussianMixture } from '../../../src/index.js';
import { quiet } from '../../support/data.js';
import { expectClose, expectInputError } from '../../support/expect.js';

const means = [
  [0, 0],
  [4, 4],
  [8, 0],
];
const skewed = (by) => [
  [0.25, 0.125],
  [0.125 + by, 0.25],
];
const tied = (weights, covariances = skewed(0)) =>
  GaussianMixture.fromParameters({ covarianceType: 'tied', weights, means, covariances });

describe('parameters that come rounded', () => {
  const weights = [0.25, 0.25, 0.5];

  it('symmetrises a covariance from a float32 fit', () => {
    for (const asymmetry of [8e-6, 2e-4]) {
      const [[, upper], [lower]] = tied(weights, skewed(asymmetry)).covariances;
      expect(upper).to.equal(lower);
      expectClose(upper, 0.125 + asymmetry / 2, 1e-15);
    }
  });

  it('scales printed weights to a sum of 1', () => {
    for (const third of [0.33, 0.333, 0.3333]) {
      expectClose(tied([third, third, third]).weights, [1 / 3, 1 / 3, 1 / 3], 1e-15);
    }
  });

  it('starts from them as from the exact ones', async () => {
    const rows = means.flatMap(([x, y]) => [
      [x, y + 1],
      [x + 3, y],
      [x - 1, y - 2],
    ]);
    const options = { nComponents: 3, covarianceType: 'tied', meansInit: means, maxIter: 1 };
    const fit = (third, precisionsInit) =>
      new GaussianMixture({ ...options, weightsInit: [third, third, third], precisionsInit }).fit(
        rows,
        quiet,
      );
    const exact = await fit(1 / 3, [
      [0.25, 0.12505],
      [0.12505, 0.25],
    ]);
    const rounded = await fit(0.333, skewed(1e-4));
    expectClose([rounded.means, rounded.lowerBound], [exact.means, exact.lowerBound], 1e-12);
  });

  it('refuses what rounding cannot explain', () => {
    expectInputError(() => tied([0.3, 0.3, 0.3]), /weights.*sum to 1/);
    expectInputError(() => tied([0.333, 0.333, 0.324]), /weights.*sum to 1/);
    expectInputError(() => tied([-0.001, 0.5, 0.501]), /at least 0/);
    expectInputError(() => tied(weights, skewed(0.01)), /symmetric/);
    expectInputError(
      () =>
        tied(weights, [
          [1, 2],
          [2, 1],
        ]),
      /positive definite/,
    );
  });
});
