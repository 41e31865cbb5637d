import { expect } from 'chai';
import { inBatches } from '../../../../src/algorithms/word-aligner/corpus/bitext.js';
import { readCorpus } from '../../../../src/algorithms/word-aligner/corpus/corpus.js';
import { findWordPairs } from '../../../../src/algorithms/word-aligner/corpus/word-index.js';
import { directionOf } from '../../../../src/algorithms/word-aligner/models/parameters.js';
import { findAhead } from '../../../../src/algorithms/word-aligner/threads/node.js';
import { Task } from '../../../../src/core/task.js';
import { pool } from '../../../../src/cpu/threads/pool.js';
import { WordAligner } from '../../../../src/index.js';
import { onEach, withTile } from '../../../support/backends.js';
import { madeUpPairs } from '../../../support/corpus.js';

const PAIRS = [[[], ['x']], ...madeUpPairs({ pairs: 4200, words: 3000, longest: 40 })];
const sampleWeight = PAIRS.map((_, pair) => 1 + (pair % 3) / 7);

describe("The aligner's threads", () => {
  const { count } = pool;
  const call = pool.call.bind(pool);
  afterEach(() => {
    delete pool.call;
    pool.count = count;
  });

  for (const [kinds, options] of [
    [4, { model: 'best' }],
    [3, { model: 'ibm2', useNull: false }],
    [3, { direction: 'reverse' }],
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
        expect([chores.size, pool.broken]).to.deep.equal([threads > 1 ? kinds : 0, false]);
        return [objectives, Buffer.from(aligner.save()).toString('base64'), links];
      };
      expect(await on(11)).to.deep.equal(await on(1));
    });
  }

  it("find each batch's word pairs ahead, and give them in order", async () => {
    pool.count = 16;
    const task = new Task();
    const text = directionOf(await readCorpus(PAIRS, task, {}), false, { useNull: true });
    const batches = inBatches(text, 2 ** 18);
    expect(batches.length).to.be.above(5);
    const next = findAhead(batches, task);
    for (const batch of batches)
      expect(await next()).to.deep.equal(await findWordPairs(batch, task));
  });

  onEach(
    "sort a GPU's cells",
    (backend) => {
      it('as one thread does', async () => {
        const on = async (threads) => {
          let sorted = 0;
          pool.count = threads;
          pool.call = (...order) => ++sorted && call(...order);
          const aligner = new WordAligner({
            backend: withTile(backend, { floats: 2 ** 13 }),
            maxIter: 1,
          });
          await aligner.fit(PAIRS.slice(1, 150));
          expect(sorted > 5).to.equal(threads > 1);
          return Buffer.from(aligner.save()).toString('base64');
        };
        // So many cores make even this corpus worth threads.
        expect(await on(1000)).to.equal(await on(1));
      });
    },
    ['headlessgl'],
  );
});
