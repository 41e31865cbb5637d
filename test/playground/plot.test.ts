import { expect } from 'chai';
import { sampleIndices } from '../../playground/src/page/random.js';
import { axesOf } from '../../playground/src/points/axes.js';
import { covarianceOf } from '../../playground/src/points/ellipses.js';

describe("the playground's plot", () => {
  it('samples rows at random, whatever their period', () => {
    const indices = sampleIndices(9000, 3000);
    expect(new Set(indices).size).to.equal(3000);
    for (const groupOf of [(i) => i % 3, (i) => Math.floor(i / 3000)]) {
      for (const group of [0, 1, 2]) {
        expect(indices.filter((i) => groupOf(i) === group).length).to.be.closeTo(1000, 100);
      }
    }
  });

  it('projects on the principal axes', () => {
    // Variances of 9, 4 and 1 along three directions that are at right angles.
    const directions = [
      [1, 2, 2],
      [2, 1, -2],
      [2, -2, 1],
    ].map((direction) => direction.map((value) => value / 3));
    const steps = [3, -3].flatMap((a) => [2, -2].flatMap((b) => [1, -1].map((c) => [a, b, c])));
    const rows = steps.map((step) =>
      [0, 1, 2].map((d) => 100 + step.reduce((sum, size, k) => sum + size * directions[k][d], 0)),
    );
    const [first, second] = axesOf(['a', 'b', 'c'], rows, false);
    expect([first.name, second.name]).to.deep.equal([
      'Principal axis 1 (64% of the spread)',
      'Principal axis 2 (29% of the spread)',
    ]);
    expect(Math.abs(first.place(rows[0]))).to.be.closeTo(3, 1e-6);
    expect(Math.abs(second.place(rows[0]))).to.be.closeTo(2, 1e-6);
  });

  it('reads each shape of covariance', () => {
    const matrix = [
      [4, 0],
      [0, 9],
    ];
    for (const [type, covariances, scales] of [
      ['full', [[], matrix]],
      ['tied', matrix],
      ['EEE', matrix],
      ['VEV', [[], matrix]],
      ['EVI', [[], [4, 9]]],
      ['diag', [[], [4, 9]]],
      ['spherical', [7, 0.25], [4, 6]],
    ]) {
      expect(covarianceOf({ covariances }, type, 1, scales)([1, 2], [3, 1]), type).to.equal(30);
    }
  });
});
