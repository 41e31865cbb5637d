import { expect } from 'chai';
import { alignmentErrorRate, symmetrize } from '../../../src/index.js';
import { expectClose, expectInputError } from '../../support/expect.js';

describe('symmetrize', () => {
  const links = (text) => text.split(' ').map((link) => link.split('-').map(Number));
  const [forward, reverse] = [links('0-0 1-1 0-3 4-4'), links('0-0 1-2 4-6')];
  const expected = {
    intersect: '0-0',
    union: '0-0 0-3 1-1 1-2 4-4 4-6',
    'grow-diag': '0-0 0-3 1-1 1-2',
    'grow-diag-final': '0-0 0-3 1-1 1-2 4-4 4-6',
    'grow-diag-final-and': '0-0 0-3 1-1 1-2 4-4',
  };
  for (const [heuristic, text] of Object.entries(expected)) {
    it(heuristic, () => expect(symmetrize(forward, reverse, heuristic)).to.deep.equal(links(text)));
  }

  it('refuses what is no link, and no heuristic', () => {
    expectInputError(() => symmetrize([[0, -1]], []), /forward\[0\] is no link/);
    expectInputError(() => symmetrize([], [], 'gdfa'), /must be one of 'intersect'/);
  });
});

describe('alignmentErrorRate', () => {
  it('counts sure links as possible, over all pairs together', () => {
    const gold = [
      {
        sure: [
          [0, 0],
          [1, 1],
        ],
        possible: [[2, 2]],
      },
      { sure: [[0, 1]], possible: [[0, 1]] },
    ];
    const { aer, precision, recall } = alignmentErrorRate(
      [
        [
          [0, 0],
          [2, 2],
          [2, 3],
        ],
        [[0, 1]],
      ],
      gold,
    );
    expectClose([aer, precision, recall], [1 - 5 / 7, 3 / 4, 2 / 3], 1e-12);
    expectInputError(() => alignmentErrorRate([[]], gold), /1 pair.*2 pairs/);
  });
});
