import { expect } from 'chai';
import { WordAligner } from '../../../src/index.js';
import { GPUS, onEach } from '../../support/backends.js';
import { madeUpPairs } from '../../support/corpus.js';
import { expectClose } from '../../support/expect.js';

onEach(
  'a large table',
  (backend) => {
    it('holds more than 2²⁴ entries', async () => {
      const side = (prefix, length) => Array.from({ length }, (_, i) => `${prefix}.${i}`);
      const filler = Array.from({ length: 17 }, (_, n) => [
        side(`s${n}`, 1000),
        side(`t${n}`, 1000),
      ]);
      const last = [
        [
          ['a', 'b'],
          ['x', 'y'],
        ],
        [['a'], ['x']],
        [
          ['b', 'c'],
          ['y', 'z', 'z'],
        ],
      ];
      const fit = (pairs, where) =>
        new WordAligner({ model: 'ibm1', useNull: false, maxIter: 2, backend: where }).fit(pairs);
      const [aligner, exact] = [await fit([...filler, ...last], backend), await fit(last, 'cpu')];
      for (const [source, target, probability] of exact.entries()) {
        expectClose(aligner.probability(source, target), probability, 1e-5);
      }
      expectClose(aligner.probability('s16.999', 't16.999'), 1e-3, 1e-4, 0);
      expect(await aligner.align(last)).to.deep.equal(await exact.align(last));
    });
  },
  ['cpu', 'headlessgl', 'webgpu'],
);

onEach(
  'The HMM aligner',
  (backend) => {
    it('trains on sides of 1,024 tokens as the CPU does', async () => {
      const short = [...madeUpPairs({ pairs: 200, words: 50, longest: 8 })];
      const [source, target] = [0, 1].map((side) =>
        Array.from({ length: 1024 }, (_, at) => short[at % 200][side][0]),
      );
      const pairs = [...short, [source, target.slice(500, 512)], [source.slice(0, 12), target]];
      const options = { model: 'hmm', direction: 'both', ibm1Iter: 2, maxIter: 1 };
      const resultsOn = async (where) => {
        const aligner = await new WordAligner({ ...options, backend: where }).fit(pairs);
        return [Array.from(aligner.entries(), (entry) => entry[2]), await aligner.score(pairs)];
      };
      expectClose(await resultsOn(backend), await resultsOn('cpu'), 1e-3, 1e-3);
    });
  },
  GPUS,
);
