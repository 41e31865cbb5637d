import { expect } from 'chai';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { Random } from '../../src/core/random.js';

describe('Random', () => {
  it("draws what pure-rand's Mersenne Twister does", () => {
    for (const seed of [0, 1, 42, -7, 2 ** 31, 2 ** 32 - 1, 2 ** 40 + 3]) {
      const [ours, theirs] = [new Random(seed), mersenne(seed)];
      const draws = (draw) => Array.from({ length: 1500 }, draw);
      expect(draws(() => ours.uniform())).to.deep.equal(draws(() => uniformFloat64(theirs)));
    }
  });
});
