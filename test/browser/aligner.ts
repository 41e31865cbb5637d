import { expect } from 'chai';
import { Random } from '../../src/core/random.js';
import { WordAligner } from '../../src/index.js';
import { expectClose } from '../support/expect.js';
import { visit } from './visit.js';

/** Sentences of distinct words, translated word for word, with the first two swapped. */
function madeUpCorpus() {
  const random = new Random(1);
  return Array.from({ length: 80 }, (_, pair) => {
    const draws = Array.from({ length: 4 + (pair % 5) }, () => Math.floor(20 * random.uniform()));
    const source = [...new Set(draws)];
    const target = [...source.slice(0, 2).reverse(), ...source.slice(2)];
    return [source.map((word) => `s${word}`), target.map((word) => `é${word}`)];
  });
}

/** Trains each model in a page, saves and loads it there, and compares it with 'cpu' here. */
export async function checkAligner(browser, backend, page) {
  const pairs = madeUpCorpus();
  const settings = [
    { model: 'ibm2' },
    { model: 'diagonal', direction: 'both' },
    { model: 'hmm', direction: 'both', ibm1Iter: 2, maxIter: 2 },
  ];
  const jobs = settings.map((options) => ({ pairs, options: { ...options, backend } }));
  const outcomes = await visit(browser, 'alignments', jobs, page);
  for (const [i, outcome] of outcomes.entries()) {
    const expected = await new WordAligner({ ...settings[i], backend: 'cpu' }).fit(pairs);
    expect(outcome.backend).to.equal(backend);
    expect(outcome.links).to.deep.equal(await expected.align(pairs));
    expectClose(outcome.scores, await expected.score(pairs), 1e-4);
    expectClose(
      outcome.probabilities,
      Array.from(expected.entries(), (entry) => entry[2]),
      1e-4,
    );
  }
}
