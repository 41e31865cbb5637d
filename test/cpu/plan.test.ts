import { expect } from 'chai';
import { planOf } from '../../src/cpu/plan.js';

const blocksOf = (rows, work) => Math.ceil(rows / planOf('wasm', rows, work).step);

describe('the plan of a tuned pass', () => {
  it('leaves small work in one block', () => {
    expect([blocksOf(1, 10), blocksOf(150, 100)]).to.deep.equal([1, 1]);
  });

  it('gives sixteen threads equal shares of large work', () => {
    for (const rows of [100_000, 1_000_000, 10_000_000]) {
      for (const work of [200, 2000]) expect(blocksOf(rows, work) % 16).to.equal(0);
    }
  });

  it('cuts small exact sums finer where a block costs no message', () => {
    const blocks = (needMessages) =>
      Math.ceil(20_000 / planOf('wasm', 20_000, 100, { count: 16, needMessages }).step);
    expect([blocks(true), blocks(false)]).to.deep.equal([1, 16]);
  });

  it('keeps the blocks of the widest jobs short', () => {
    expect(planOf('wasm', 1_000_000, 2 ** 24).step).to.equal(8);
  });
});
