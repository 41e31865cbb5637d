import { expect } from 'chai';
import {
  spellingPrior,
  spellingsOf,
} from '../../../../src/algorithms/word-aligner/models/spelling.js';
import { Random } from '../../../../src/core/random.js';
import { alignmentErrorRate, load, WordAligner } from '../../../../src/index.js';
import { FAST, onEach } from '../../../support/backends.js';
import { expectClose, expectInputError } from '../../../support/expect.js';

const random = new Random(3);
const pick = (items) => items[Math.floor(random.uniform() * items.length)];
const wordFrom = (letters, length) => Array.from({ length }, () => pick(letters)).join('');
const [LATIN, GREEK] = ['abcdefghijkl', 'αβγδεζηθικλμ'];
const inGreek = (word) => word.replace(/./g, (letter) => GREEK[LATIN.indexOf(letter)]);

/** Pairs of four words in any order, with their links. */
function corpusOf(pairs, nextWords) {
  const made = Array.from({ length: pairs }, () => {
    const words = [0, 1, 2, 3].map((i) => ({ i, pair: nextWords(), key: random.uniform() }));
    const moved = words.toSorted((a, b) => a.key - b.key);
    const pair = [words.map(({ pair: [word] }) => word), moved.map(({ pair: [, word] }) => word)];
    return { pair, sure: moved.map(({ i }, j) => [i, j]) };
  });
  return { pairs: made.map(({ pair }) => pair), gold: made.map(({ sure }) => ({ sure })) };
}

const errorRate = async (aligner, { pairs, gold }) =>
  alignmentErrorRate(await aligner.align(pairs), gold).aer;

/** Hardly any target word occurs twice, for each has an ending of its own. */
const STEMS = Array.from({ length: 40 }, () => [wordFrom(LATIN, 6), wordFrom('nopqrstuvw', 4)]);
function inflected() {
  const [source, stem] = pick(STEMS);
  return [source, stem + wordFrom('nopqrstuvw', 3)];
}
const [INFLECTED, UNSEEN] = [corpusOf(80, inflected), corpusOf(30, inflected)];

onEach(
  "The 'best' aligner",
  (backend) => {
    afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

    it("links unseen forms by their stems, with the CPU's scores, and alike when loaded", async () => {
      const fit = (where) =>
        new WordAligner({ model: 'best', backend: where }).fit(INFLECTED.pairs);
      const [aligner, exact] = [await fit(backend), await fit('cpu')];
      expect(await errorRate(aligner, UNSEEN)).to.be.below(0.12);
      const scores = await aligner.score(UNSEEN.pairs);
      expectClose(scores, await exact.score(UNSEEN.pairs), 1e-3);
      const loaded = load(aligner.save(), { backend });
      expect(await loaded.score(UNSEEN.pairs)).to.deep.equal(scores);
      expect(loaded.save()).to.deep.equal(aligner.save());
    });
  },
  FAST,
);

describe("The 'best' aligner", () => {
  const fit = (pairs) => new WordAligner({ model: 'best' }).fit(pairs);

  it('learns what the HMM of whole words cannot', async () => {
    const hmm = await new WordAligner({ model: 'hmm', direction: 'both' }).fit(INFLECTED.pairs);
    expect(await errorRate(hmm, INFLECTED)).to.be.above(0.5);
    expect(await errorRate(await fit(INFLECTED.pairs), INFLECTED)).to.be.below(0.12);
  });

  it('links unseen names and numbers by their spelling', async () => {
    const aligner = await fit(INFLECTED.pairs);
    expect(await aligner.align([['Zyx 1984 Müller', 'MULLER Zyxnek 1984']])).to.deep.equal([
      [
        [0, 1],
        [1, 2],
        [2, 0],
      ],
    ]);
  });

  it('learns another alphabet', async () => {
    const known = corpusOf(80, () => {
      const [word] = pick(STEMS);
      return [word, inGreek(word)];
    });
    const names = corpusOf(20, () => {
      const word = wordFrom(LATIN, 8);
      return [word, inGreek(word)];
    });
    expect(await errorRate(await fit(known.pairs), names)).to.be.below(0.05);
  });

  it('refuses options that it decides itself, and damaged counts', async () => {
    for (const option of [{ direction: 'forward' }, { prefix: 4 }, { lowercase: false }])
      expectInputError(() => new WordAligner({ model: 'best', ...option }), /left out/);
    const bytes = (await fit(INFLECTED.pairs)).save();
    expectInputError(() => WordAligner.load(bytes.fill(255, -4)), /counts/);
  });

  it("measures spelling by the textbook's longest common subsequence", () => {
    const common = (a, b) => {
      let row = Array(b.length + 1).fill(0);
      for (const letter of a) {
        const next = [0];
        for (let k = 0; k < b.length; k++)
          next.push(letter === b[k] ? row[k] + 1 : Math.max(row[k + 1], next[k]));
        row = next;
      }
      return row.at(-1);
    };
    const words = Array.from({ length: 30 }, (_, k) => wordFrom('abc', k + 1));
    const factorOf = spellingPrior(spellingsOf([words, words], new Map()));
    words.forEach((a, i) => {
      const likeness = words.map((b) =>
        a === b ? 1 : common(a, b) / Math.max(a.length, b.length, 4),
      );
      expectClose(
        words.map((_, j) => factorOf(i + 1, j + 1)),
        likeness.map((value) => Math.exp((4 * Math.max(value - 0.4, 0)) / 0.6)),
        1e-12,
      );
    });
  });
});
