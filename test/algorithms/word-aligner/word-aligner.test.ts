import { expect } from 'chai';
import { symmetrize, WordAligner } from '../../../src/index.js';
import { FAST, GPUS, isFloat64, onEach, withTile } from '../../support/backends.js';
import { madeUpPairs, parsePairs, UDHR } from '../../support/corpus.js';
import { quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../../support/expect.js';
import { textbookAligner } from '../../support/textbook-aligner.js';

const SHORT = UDHR.filter(([source]) => source.length < 18);
const values = (aligner) => Array.from(aligner.entries(), ([, , probability]) => probability);

onEach(
  'WordAligner',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-6 : 1e-4;
    const fit = (options, pairs, more) =>
      new WordAligner({ backend, ...options }).fit(pairs, { ...quiet, ...more });
    afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

    for (const options of [
      { model: 'ibm1', maxIter: 3 },
      { model: 'ibm2', maxIter: 2, ibm1Iter: 2 },
      { model: 'diagonal', maxIter: 3 },
      { model: 'diagonal', maxIter: 2, useNull: false },
    ]) {
      it(`gives the textbook's table, links and scores for ${JSON.stringify(options)}`, async () => {
        const aligner = await fit({ ...options, optimizeTension: false }, SHORT);
        const { t, candidates, score } = textbookAligner(SHORT, options);
        const entries = [...aligner.entries()];
        expect(entries).to.have.length(t.size);
        expectClose(
          values(aligner),
          entries.map(([source, target]) => t.get(`${source} ${target}`)),
          10 * tolerance,
          1e-6,
        );
        expectClose(await aligner.score(SHORT), SHORT.map(score), tolerance);
        (await aligner.align(SHORT)).forEach((links, n) => {
          for (const j of SHORT[n][1].keys()) {
            const cells = candidates(SHORT[n], j);
            const chosen = cells.find(
              ({ i }) => i === (links.find((link) => link[1] === j)?.[0] ?? -1),
            );
            expect(chosen.score).to.be.at.least(
              0.999 * Math.max(...cells.map((cell) => cell.score)),
            );
          }
        });
      });
    }

    it('learns a tension that raises the likelihood', async () => {
      const [learned, fixed] = [await fit({}, SHORT), await fit({ optimizeTension: false }, SHORT)];
      const total = async (aligner) =>
        (await aligner.score(SHORT)).reduce((sum, score) => sum + score);
      expect(await total(learned)).to.be.above(await total(fixed));
      expectClose(learned.tension, (await fit({ backend: 'cpu' }, SHORT)).tension, tolerance);
    });

    it('keeps the places of empty and overlong pairs, which train nothing', async () => {
      const pairs = [[[], ['x']], ...SHORT, [Array(1025).fill('y'), ['y']], [['z'], []], SHORT[0]];
      const [aligner, plain] = [await fit({}, pairs), await fit({}, [...SHORT, SHORT[0]])];
      expect(aligner.warnings.map(({ code }) => code)).to.deep.equal(['skipped', 'skipped']);
      expect([...aligner.entries()]).to.deep.equal([...plain.entries()]);
      const links = await plain.align(SHORT);
      expect(await aligner.align(pairs, quiet)).to.deep.equal([[], ...links, [], [], links[0]]);
      expect((await aligner.score(pairs, quiet))[0]).to.equal(-Infinity);
    });

    it('treats whole weights as copies of pairs', async () => {
      const sampleWeight = SHORT.map((_, n) => n % 3);
      const copies = SHORT.flatMap((pair, n) => Array(sampleWeight[n]).fill(pair));
      expectClose(
        values(await fit({}, SHORT, { sampleWeight })),
        values(await fit({}, copies)),
        tolerance,
      );
    });

    it('aligns unseen words by position, or to nothing', async () => {
      const unseen = parsePairs('p q r ||| u v w');
      expect(await (await fit({}, SHORT)).align(unseen)).to.deep.equal([
        [
          [0, 0],
          [1, 1],
          [2, 2],
        ],
      ]);
      expect(
        await (await fit({ model: 'ibm1', useNull: false }, SHORT)).align(unseen),
      ).to.deep.equal([[]]);
    });

    it('gives a tie to the first position', async () => {
      const pairs = parsePairs('a a a ||| x x x x x x\na a a a a ||| x x');
      const [links] = await (await fit({}, pairs)).align(pairs);
      expect(links.map(([i]) => i)).to.deep.equal([0, 0, 0, 1, 1, 2]);
    });

    it('aligns the same after saving and loading', async () => {
      const aligner = await fit(
        { model: 'ibm2', direction: 'both', maxIter: 1, ibm1Iter: 1 },
        SHORT,
      );
      const loaded = WordAligner.load(aligner.save(), { backend });
      expect(await loaded.align(UDHR)).to.deep.equal(await aligner.align(UDHR));
      expect(loaded.save()).to.deep.equal(aligner.save());
    });

    it("stops at a timer's abort, and stays unfitted", async () => {
      const aligner = new WordAligner({ backend, maxIter: 1e9 });
      expect(
        (await rejection(aligner.fit(SHORT, { signal: AbortSignal.timeout(30) }))).name,
      ).to.equal('TimeoutError');
      await expectRejection(aligner.align(SHORT), 'NotFittedError', /fit/);
    });
  },
  FAST,
);

onEach(
  'WordAligner, in several batches,',
  (whole) => {
    it('agrees with the CPU where one word pair has pages of cells', async () => {
      const pairs = [...madeUpPairs({ pairs: 900, words: 6, longest: 12 })];
      const backend = withTile(whole, { floats: 2 ** 15, work: 2 ** 30 });
      const fit = (where) => new WordAligner({ backend: where, maxIter: 2 }).fit(pairs);
      const [aligner, exact] = [await fit(backend), await fit('cpu')];
      expectClose(
        [values(aligner), await aligner.score(pairs)],
        [values(exact), await exact.score(pairs)],
        1e-4,
        1e-6,
      );
    });
  },
  GPUS,
);

describe('WordAligner', () => {
  it('takes any string as a word', async () => {
    const odd = ['__proto__', 'constructor', '', ' ', 'null', '<eps>', '\ud800', '|||'];
    const pairs = odd.map((word, n) => [[word], [odd.at(-1 - n)]]);
    const loaded = WordAligner.load(
      (await new WordAligner({ useNull: false }).fit(pairs.values())).save(),
    );
    expect(odd.map((word) => loaded.translations(word, 1)[0].word)).to.deep.equal(odd.toReversed());
    expect([loaded.probability('toString', ''), loaded.probability(null, '')]).to.deep.equal([
      0, 0,
    ]);
  });

  it('keeps links source-first in each direction', async () => {
    const align = async (direction, pairs) =>
      (await new WordAligner({ direction, heuristic: 'union' }).fit(pairs)).align(pairs);
    const [forward, reverse] = [await align('forward', SHORT), await align('reverse', SHORT)];
    const swapped = await align(
      'forward',
      SHORT.map((pair) => pair.toReversed()),
    );
    expect(reverse).to.deep.equal(swapped.map((links) => links.map((link) => link.toReversed())));
    expect(await align('both', SHORT)).to.deep.equal(
      forward.map((links, n) => symmetrize(links, reverse[n], 'union')),
    );
  });

  it('reports every update, with a likelihood that rises', async () => {
    const seen = [];
    await new WordAligner({ model: 'ibm2', ibm1Iter: 2, maxIter: 3 }).fit(SHORT, {
      onProgress: (progress) => seen.push(progress),
    });
    expect(seen.map(({ iteration, maxIter }) => `${iteration}/${maxIter}`).join()).to.equal(
      '1/5,2/5,3/5,4/5,5/5',
    );
    expect(seen.every(({ objective }, k) => k === 0 || objective > seen[k - 1].objective)).to.equal(
      true,
    );
  });

  it('names what is wrong with a corpus', async () => {
    const fit = (pairs) => new WordAligner().fit(pairs, quiet);
    await expectRejection(
      fit([SHORT[0], [7, 'la maison']]),
      'InputError',
      /Pair 1 .* 7 as its source/,
    );
    await expectRejection(fit([[['a'], [7]]]), 'InputError', /7 as target token 0/);
    await expectRejection(fit('a ||| b'), 'InputError', /iterable/);
    await expectRejection(fit([[[], ['a']]]), 'InputError', /nothing to learn/);
    const long = Array(1024).fill('a');
    await expectRejection(
      fit(Array(2100).fill([long, long])),
      'InputError',
      /2204160000 cells.*limit/,
    );
  });

  it('refuses saved bytes that are cut short or damaged', async () => {
    const bytes = (await new WordAligner().fit(SHORT)).save();
    for (const length of [0, 3, 100, bytes.length - 4])
      expectInputError(() => WordAligner.load(bytes.slice(0, length)), /cut short/);
    expectInputError(() => WordAligner.load(bytes.slice().fill(255, -4)), /probabilities/);
    expectInputError(() => WordAligner.load('{}'), /not bytes/);
  });
});
