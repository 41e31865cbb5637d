import { withoutAccents } from '../corpus/word-forms.js';

/** A word is compared by this many letters at most, each of which has a bit. */
const MOST_LETTERS = 30;
/** Shorter words count as this long, since they are often alike by chance. */
const LEAST_LETTERS = 4;
/** Words gain nothing up to this likeness, and e to the power of `STRENGTH` if they are the same. */
const CHANCE = 0.4;
const STRENGTH = 4;

/** For letters of the generated words that the given words hardly have, the letters that they stand for. */
export type Transliteration = ReadonlyMap<string, string>;

/** Learns another alphabet from pairs of words that translate each other, by their letters at the same places. */
export function transliterationFrom(translations: readonly string[][]): Transliteration {
  const counts = [0, 1, 2].map(() => new Map<string, number>());
  const countOf = (kind: number, key: string): number => counts[kind].get(key) ?? 0;
  for (const pair of translations) {
    const [word, other] = pair.map(withoutAccents);
    for (let k = 0; k < Math.min(word.length, other.length); k++) {
      [word[k], other[k], word[k] + other[k]].forEach((key, kind) => {
        counts[kind].set(key, countOf(kind, key) + 1);
      });
    }
  }
  const letters = new Map<string, string>();
  const best = new Map<string, number>();
  counts[2].forEach((together, key) => {
    const [letter, foreign] = key.split('');
    const dice = together / (countOf(0, letter) + countOf(1, foreign));
    if (countOf(0, foreign) >= 0.1 * countOf(1, foreign) || dice <= (best.get(foreign) ?? 0))
      return;
    best.set(foreign, dice);
    letters.set(foreign, letter);
  });
  return letters;
}

/**
 * Makes the function that favours words which are spelled alike. It gives the factor for a row and a
 * column of a table, from the length of the two words' longest common subsequence.
 */
export function spellingPrior(
  given: readonly string[],
  generated: readonly string[],
  letters: Transliteration,
): (row: number, column: number) => number {
  const plain = (word: string): string => withoutAccents(word).slice(0, MOST_LETTERS);
  const rows = given.map(plain);
  const columns = generated.map((word) =>
    plain(word).replace(/./g, (letter) => letters.get(letter) ?? letter),
  );
  /** For each letter, the places at which the word `marked` has it, as bits. */
  const places = new Int32Array(2 ** 16);
  let marked = '';
  return (row, column) => {
    if (row === 0 || column === 0) return 1;
    if (given[row - 1] === generated[column - 1]) return Math.exp(STRENGTH);
    const word = rows[row - 1];
    const other = columns[column - 1];
    if (word !== marked) {
      for (let k = 0; k < marked.length; k++) places[marked.charCodeAt(k)] = 0;
      for (let k = 0; k < word.length; k++) places[word.charCodeAt(k)] |= 1 << k;
      marked = word;
    }
    // In the bit-parallel method of Crochemore et al. (2001), each common letter clears one bit.
    let unmatched = -1;
    for (let k = 0; k < other.length; k++) {
      const matches = unmatched & places[other.charCodeAt(k)];
      unmatched = (unmatched + matches) | (unmatched - matches);
    }
    let common = 0;
    for (let bits = ~unmatched; bits !== 0; bits &= bits - 1) common++;
    const likeness = common / Math.max(word.length, other.length, LEAST_LETTERS);
    return likeness > CHANCE ? Math.exp((STRENGTH * (likeness - CHANCE)) / (1 - CHANCE)) : 1;
  };
}
