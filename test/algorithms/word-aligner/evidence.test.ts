import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { WordAligner } from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { madeUpPairs, parsePairs } from '../../support/corpus.js';
import { expectClose, expectInputError } from '../../support/expect.js';

const PAIRS = [...madeUpPairs({ pairs: 40, words: 12, longest: 5 })];
const MORE = parsePairs('s0 cat ||| t0 chat\ncat s1 ||| chat t1\ncat ||| chat');
const values = (aligner) => Array.from(aligner.entries(), ([, , probability]) => probability);
const bestOf = (aligner, word) => aligner.translations(word, 1)[0].word;

onEach(
  "The aligner's evidence",
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-5 : 1e-3;
    const make = (options) => new WordAligner({ backend, ...options });
    afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

    it("adds a dictionary's weights to the counts", async () => {
      const dictionary = [
        ['a', 'y', 3],
        ['a', 'z'],
        ['c d', 'x'],
        ['e', 'x', 0],
      ];
      const options = { model: 'ibm1', useNull: false, maxIter: 1, dictionary };
      const aligner = await make(options).fit([['a b', 'x y']]);
      // From a start of 1/15 and 2/3, against b's 1/3, the pair gives a 1/6 of x and 2/3 of y.
      expectClose(
        ['x', 'y', 'z'].map((word) => aligner.probability('a', word)),
        [1 / 29, 22 / 29, 6 / 29],
        tolerance,
      );
      expectClose(
        ['b', 'd', 'e'].map((word) => aligner.probability(word, 'x')),
        [5 / 7, 1, 0],
        tolerance,
      );
    });

    for (const options of [
      { model: 'ibm2' },
      { direction: 'both' },
      { model: 'hmm', direction: 'both' },
    ]) {
      it(`goes on as one longer fit would, for ${JSON.stringify(options)}`, async () => {
        const fit = (maxIter) => make({ ...options, ibm1Iter: 1, maxIter }).fit(PAIRS);
        const aligner = WordAligner.load((await fit(1)).save(), { backend, warmStart: true });
        expectClose(values(await aligner.fit(PAIRS)), values(await fit(2)), tolerance, 1e-6);
      });
    }
  },
  FAST,
);

describe("The aligner's evidence", () => {
  for (const options of [
    { model: 'ibm1' },
    { model: 'ibm2', direction: 'reverse' },
    { model: 'diagonal', direction: 'both' },
    { model: 'hmm', direction: 'both' },
    { model: 'best' },
  ]) {
    const name = JSON.stringify(options);
    const linksOf = async (aligner, pair) => (await aligner.align([pair]))[0].map(String).sort();

    it(`settles a tie, and links words that the corpus lacks, for ${name}`, async () => {
      const dictionary = [
        ['red', 'vörös'],
        ['door', 'ajtó'],
        ['cat', 'macska'],
        ['dog', 'kutya'],
      ];
      const pairs = [...PAIRS, ['red door', 'ajtó vörös']];
      const aligner = await new WordAligner({ ...options, dictionary }).fit(pairs);
      expect(await linksOf(aligner, pairs.at(-1))).to.deep.equal(['0,1', '1,0']);
      const loaded = WordAligner.load(aligner.save());
      expect(await linksOf(loaded, ['cat dog', 'kutya macska'])).to.deep.equal(['0,1', '1,0']);
    });

    it(`takes in new words and keeps the old, for ${name}`, async () => {
      const aligner = new WordAligner({ ...options, warmStart: true });
      await aligner.fit([...PAIRS, ...parsePairs('dog ||| chien')]);
      for (let round = 0; round < 3; round++) await aligner.fit(MORE);
      const known = [
        ['cat', 'chat'],
        ['dog', 'chien'],
        ['s0', 't0'],
        ['s3', 't3'],
      ].map((pair) => (options.direction === 'reverse' ? pair.toReversed() : pair));
      expect(known.map(([word]) => [word, bestOf(aligner, word)])).to.deep.equal(known);
      expect(await linksOf(aligner, ['cat s3 dog', 'chien t3 chat'])).to.deep.equal([
        '0,2',
        '1,1',
        '2,0',
      ]);
    });
  }

  it('counts a dictionary once, however often it goes on', async () => {
    const dictionary = [['s0', 'rare', 5]];
    for (const model of ['ibm1', 'hmm', 'best']) {
      const aligner = await new WordAligner({ model, dictionary, warmStart: true }).fit(PAIRS);
      const before = aligner.probability('s0', 'rare');
      for (let round = 0; round < 8; round++) await aligner.fit([['cat', 'chat']]);
      expect(aligner.probability('s0', 'rare') / before, model).to.be.closeTo(1, 0.25);
    }
  });

  it("cuts a dictionary's entries as it cuts their side of the corpus", async () => {
    const dictionary = [['e-mail', '电子邮件']];
    const entriesAfter = async (pair) => {
      const aligner = await new WordAligner({ model: 'ibm1', dictionary }).fit([pair]);
      return ['mail', 'e-mail'].map((source) =>
        aligner.translations(source).map(({ word }) => word),
      );
    };
    expect(await entriesAfter(['a', '一'])).to.deep.equal([['电子', '邮件'], []]);
    expect(await entriesAfter([['a'], '一'])).to.deep.equal([[], ['电子', '邮件']]);
    expect(await entriesAfter([['a'], ['一']])).to.deep.equal([[], ['电子邮件']]);
  });

  it('leaves the translations of words that do not come again', async () => {
    const aligner = await new WordAligner({ warmStart: true }).fit([...PAIRS, ['dog', 'le chien']]);
    const before = aligner.translations('dog');
    expect((await aligner.fit(MORE)).translations('dog')).to.deep.equal(before);
  });

  it('keeps the word order of a large corpus after a small one', async () => {
    const backwards = PAIRS.map(([source]) => [
      source,
      source.map((word) => `t${word}`).toReversed(),
    ]);
    const aligner = await new WordAligner({ model: 'hmm', warmStart: true }).fit(backwards);
    const unseen = [['p q r s', 'P Q R S']];
    const before = await aligner.align(unseen);
    await aligner.fit(parsePairs('s0 s1 s2 s3 ||| ts0 ts1 ts2 ts3'));
    expect(await aligner.align(unseen)).to.deep.equal(before);
  });

  it('goes on from a file of the first release', async () => {
    const bytes = readFileSync('test/fixtures/saved/1/WordAligner-hmm.bin');
    const aligner = WordAligner.load(bytes, { warmStart: true });
    const [word] = [...aligner.entries()].at(-1);
    const before = bestOf(aligner, word);
    await aligner.fit(MORE);
    expect([bestOf(aligner, 'cat'), bestOf(aligner, word)]).to.deep.equal(['chat', before]);
  });

  it('starts afresh without warmStart', async () => {
    const aligner = await (await new WordAligner().fit(PAIRS)).fit(MORE);
    expect(aligner.translations('s3')).to.deep.equal([]);
  });

  it('names a bad entry of a dictionary', () => {
    for (const entry of ['a b', ['a'], ['a', ''], ['a', 'b', -1], ['a', 'b', '2']])
      expectInputError(() => new WordAligner({ dictionary: [['a', 'b'], entry] }), /dictionary\.1/);
  });
});
