import { expect } from 'chai';
import { alignmentErrorRate, symmetrize, WordAligner } from '../../../../src/index.js';
import { FAST, GPUS, isFloat64, onEach, withTile } from '../../../support/backends.js';
import { madeUpPairs, parsePairs } from '../../../support/corpus.js';
import { quiet } from '../../../support/data.js';
import { expectClose, expectInputError } from '../../../support/expect.js';
import { textbookHmm } from '../../../support/textbook-hmm.js';

/** Short enough to enumerate. The long sides have far jumps, forward and back. */
const TINY = parsePairs(`a b c ||| A B C
a b ||| B A
c d a ||| C D x A
d ||| D
b b e ||| B E
e ||| x E x
a c e f g h k d b ||| B A
k a ||| A C D E F G H K
f g h ||| F G H`);
const NEW = parsePairs('a unseen c ||| A UNSEEN C\nk b ||| B x K\np ||| Q R');

const values = (aligner) => Array.from(aligner.entries(), ([, , probability]) => probability);
const bestOf = (scores) => scores.indexOf(Math.max(...scores));

/** Each word's best link, or with two directions its best by their product, if that passes 0.1. */
function expectedLinks([forward, reverse]) {
  const byTarget = (columns) =>
    columns.map((column, j) => [bestOf(column) - 1, j]).filter(([i]) => i >= 0);
  if (!reverse) return byTarget(forward.posteriors);
  const agreed = (own, other) =>
    own.posteriors.map((column, j) =>
      column.map((p, i) => (i === 0 ? 0.1 : p * other.posteriors[i - 1][j + 1])),
    );
  const bySource = byTarget(agreed(reverse, forward)).map((link) => link.toReversed());
  return symmetrize(byTarget(agreed(forward, reverse)), bySource, 'union');
}

const CASES = [
  { ibm1Iter: 2, maxIter: 3 },
  { ibm1Iter: 0, maxIter: 3, useNull: false },
  { ibm1Iter: 2, maxIter: 3, direction: 'both' },
  { ibm1Iter: 1, maxIter: 2, direction: 'both', useNull: false },
].map((options) => ({ options, ...textbookHmm(TINY, options) }));

onEach(
  'The HMM aligner',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-6 : 1e-4;
    const fit = (options, pairs, more) =>
      new WordAligner({ model: 'hmm', backend, ...options }).fit(pairs, { ...quiet, ...more });
    afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

    for (const { options, t, infer } of CASES) {
      it(`gives the table, links and scores of enumeration for ${JSON.stringify(options)}`, async () => {
        const aligner = await fit(options, [[[], ['x']], ...TINY]);
        const entries = [...aligner.entries()];
        expect(entries).to.have.length(t.size);
        expectClose(
          values(aligner),
          entries.map(([source, target]) => t.get(`${source} ${target}`)),
          10 * tolerance,
          1e-12,
        );
        const text = [...TINY, ...NEW];
        const inferred = text.map(infer);
        const scores = inferred.map(
          (ways) => ways.reduce((sum, { total }) => sum + Math.log(total), 0) / ways.length,
        );
        const loaded = WordAligner.load(aligner.save(), { backend });
        expectClose(await loaded.score(text), scores, tolerance, 1);
        expect(await loaded.align([[['a'], []], ...text])).to.deep.equal([
          [],
          ...inferred.map(expectedLinks),
        ]);
        expect(loaded.save()).to.deep.equal(aligner.save());
      });
    }

    it('treats whole weights as copies of pairs', async () => {
      const options = { direction: 'both', ibm1Iter: 1, maxIter: 2 };
      const sampleWeight = TINY.map((_, n) => n % 3);
      const copies = TINY.flatMap((pair, n) => Array(sampleWeight[n]).fill(pair));
      expectClose(
        values(await fit(options, TINY, { sampleWeight })),
        values(await fit(options, copies)),
        tolerance,
      );
    });

    it('does not underflow on the longest sentence, all of it unseen', async () => {
      const aligner = await fit({ direction: 'both', ibm1Iter: 1, maxIter: 1 }, TINY);
      // Whatever the links, each word has the least probability.
      const [score] = await aligner.score([[['p'], Array(1024).fill('Q')]]);
      expectClose(score, (1025 / 2) * Math.log(1e-18), tolerance);
    });
  },
  FAST,
);

onEach(
  'The HMM aligner, in several batches,',
  (whole) => {
    it('agrees with the CPU where a step takes several rows of a texture', async () => {
      const pairs = [...madeUpPairs({ pairs: 2400, words: 30, longest: 5 })];
      const backend = withTile(whole, { floats: 2 ** 18, work: 2 ** 30 });
      const fit = (where) =>
        new WordAligner({
          model: 'hmm',
          direction: 'both',
          backend: where,
          ibm1Iter: 1,
          maxIter: 2,
        }).fit(pairs);
      const [aligner, exact] = [await fit(backend), await fit('cpu')];
      expectClose(
        [values(aligner), await aligner.score(pairs)],
        [values(exact), await exact.score(pairs)],
        1e-4,
        1e-3,
      );
    });
  },
  GPUS,
);

describe('The HMM aligner', () => {
  const fit = (options, pairs, more) =>
    new WordAligner({ model: 'hmm', ...options }).fit(pairs, more);

  it('learns an order that is far from the diagonal, and places unseen words by it', async () => {
    const pairs = [...madeUpPairs({ pairs: 300, words: 40, longest: 10 })].map(([source]) => [
      source,
      source.map((word) => word.toUpperCase()).toReversed(),
    ]);
    pairs.push(...parsePairs('s1 s2 unseen s3 ||| S3 UNSEEN S2 S1'));
    const gold = pairs.map(([source]) => ({
      sure: source.map((_, i) => [i, source.length - 1 - i]),
    }));
    const links = await (await fit({ direction: 'both' }, pairs.slice(0, -1))).align(pairs);
    expect(alignmentErrorRate(links, gold).aer).to.be.below(0.01);
    expect(links.at(-1)).to.deep.equal(gold.at(-1).sure);
  });

  it('keeps links source-first, and takes the other heuristics', async () => {
    const align = async (options, pairs = TINY) => (await fit(options, pairs)).align(pairs);
    const swapped = await align(
      {},
      TINY.map((pair) => pair.toReversed()),
    );
    expect(await align({ direction: 'reverse' })).to.deep.equal(
      swapped.map((links) => links.map((link) => link.toReversed())),
    );
    const { options, infer } = CASES[2];
    const expected = TINY.map(infer).map(([forward, reverse]) =>
      symmetrize(
        expectedLinks([forward]),
        expectedLinks([reverse]).map((link) => link.toReversed()),
        'union',
      ),
    );
    expect(await align({ ...options, heuristic: 'union' })).to.deep.equal(expected);
    expectInputError(
      () => new WordAligner({ heuristic: 'posterior' }),
      /must be one of 'intersect'/,
    );
  });

  it('gives the link probabilities of enumeration, with a row for each source word', async () => {
    for (const { options, infer } of CASES) {
      const aligner = await fit(options, TINY);
      const reverse = await fit(
        { ...options, direction: options.direction ?? 'reverse' },
        TINY.map((pair) => pair.toReversed()),
      );
      for (const pair of [TINY[2], TINY[6], NEW[0]]) {
        const [own, other] = infer(pair);
        const expected = pair[0].map((_, i) =>
          own.posteriors.map((column, j) => column[i + 1] * (other?.posteriors[i][j + 1] ?? 1)),
        );
        expectClose((await aligner.linkProbabilities(pair)).to2DArray(), expected, 1e-5, 1);
        const swapped = await reverse.linkProbabilities(pair.toReversed());
        expectClose(swapped.transpose().to2DArray(), expected, 1e-5, 1);
      }
      expect((await aligner.linkProbabilities(['a', ''])).to2DArray()).to.deep.equal([]);
    }
  });

  it('reports each update of both directions once, with the likelihood before it', async () => {
    const seen = [];
    const { options, infer } = CASES[2];
    await fit({ ...options, maxIter: 4 }, TINY, { onProgress: (progress) => seen.push(progress) });
    expect(seen.map(({ iteration, maxIter }) => `${iteration}/${maxIter}`).join()).to.equal(
      '1/6,2/6,3/6,4/6,5/6,6/6',
    );
    const sum = TINY.flatMap(infer).reduce((all, { total }) => all + Math.log(total), 0);
    expectClose(seen.at(-1).objective, sum / TINY.flat(2).length, 1e-12);
  });
});
