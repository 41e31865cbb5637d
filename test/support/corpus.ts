import { readFileSync } from 'node:fs';
import { Random } from '../../src/core/random.js';

export const parsePairs = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split('|||').map((side) => side.split(' ').filter(Boolean)));

export const UDHR = parsePairs(readFileSync('examples/data/udhr.en-fr.txt', 'utf8'));

/** Pairs of Zipf-distributed words, in which `t7` translates `s7`, nearly in its place. */
export function* madeUpPairs({ pairs, words, longest, seed = 1 }) {
  const random = new Random(seed);
  const [sources, targets] = ['s', 't'].map((side) =>
    Array.from({ length: words }, (_, word) => side + word),
  );
  for (let pair = 0; pair < pairs; pair++) {
    const length = 1 + Math.floor(random.uniform() * longest);
    const numbers = Array.from({ length }, () => Math.floor(words ** random.uniform()) - 1);
    const moved = numbers
      .map((word, place) => [word, place + 3 * random.uniform()])
      .sort((a, b) => a[1] - b[1]);
    yield [numbers.map((word) => sources[word]), moved.map(([word]) => targets[word])];
  }
}
