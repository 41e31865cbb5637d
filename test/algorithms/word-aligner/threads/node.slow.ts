import { expect } from 'chai';
import { pool } from '../../../../src/cpu/threads/pool.js';
import { WordAligner } from '../../../../src/index.js';
import { madeUpPairs } from '../../../support/corpus.js';

const PAIRS = [[[], ['x']], ...madeUpPairs({ pairs: 4200, words: 300, longest: 40 })];
const sampleWeight = PAIRS.map((_, pair) => 1 + (pair % 3) / 7);

describe("The aligner's threads", () => {
  const { count } = pool;
  const call = pool.call.bind(pool);
  afterEach(() => {
    delete pool.call;
    pool.count = count;
  });

  for (const options of [
    { model: 'best' },
    { model: 'ibm2', useNull: false },
    { direction: 'reverse' },
  ]) {
    it(`give the same bits for any number, with ${JSON.stringify(options)}`, async () => {
      const on = async (threads) => {
        const chores = new Set();
        pool.count = threads;
        pool.call = (chore, ...rest) => chores.add(chore) && call(chore, ...rest);
        const objectives = [];
        const aligner = new WordAligner({ backend: 'cpu', ibm1Iter: 1, maxIter: 1, ...options });
        const onProgress = ({ objective }) => objectives.push(objective);
        await aligner.fit(PAIRS, { sampleWeight, onProgress, onWarning() {} });
        const links = JSON.stringify(await aligner.align(PAIRS));
        expect([chores.size, pool.broken]).to.deep.equal([threads > 1 ? 3 : 0, false]);
        return [objectives, Buffer.from(aligner.save()).toString('base64'), links];
      };
      expect(await on(11)).to.deep.equal(await on(1));
    });
  }
});
