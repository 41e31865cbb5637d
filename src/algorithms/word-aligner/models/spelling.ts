import { IntList } from '../corpus/int-list.js';
import { Vocabulary } from '../corpus/vocabulary.js';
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

/** The letters of line k of a table are `codes` from `starts[k]` up to `starts[k + 1]`. */
type Spelled = Readonly<Record<'codes' | 'starts', Int32Array>>;

/** The words of a table as numbers, which threads can share. */
export interface Spellings {
  readonly rows: Spelled;
  readonly columns: Spelled;
  /** For each row, the column of the very same word. */
  readonly same: Int32Array;
}

function spell(words: readonly string[], letters?: Transliteration): Spelled {
  const codes = new IntList();
  const starts = new Int32Array(words.length + 2);
  words.forEach((word, at) => {
    const plain = withoutAccents(word).slice(0, MOST_LETTERS);
    for (let k = 0; k < plain.length; k++)
      codes.push((letters?.get(plain[k]) ?? plain[k]).charCodeAt(0));
    starts[at + 2] = codes.length;
  });
  return { codes: codes.toArray(), starts };
}

export function spellingsOf(
  [given, generated]: readonly (readonly string[])[],
  letters: Transliteration,
): Spellings {
  const same = new Vocabulary(generated).linesOf(given);
  return { rows: spell(given), columns: spell(generated, letters), same };
}

/**
 * Makes the function that favours words which are spelled alike. It gives the factor for a row and a
 * column of a table, from the length of the two words' longest common subsequence.
 */
export function spellingPrior({
  rows,
  columns,
  same,
}: Spellings): (row: number, column: number) => number {
  const { codes, starts } = columns;
  /** For each letter, the places at which `word` has it, as bits. */
  const places = new Int32Array(2 ** 16);
  let word = rows.codes.subarray(0, 0);
  let marked = 0;
  return (row, column) => {
    if (row === 0 || column === 0) return 1;
    if (same[row] === column) return Math.exp(STRENGTH);
    if (row !== marked) {
      for (let k = 0; k < word.length; k++) places[word[k]] = 0;
      word = rows.codes.subarray(rows.starts[row], rows.starts[row + 1]);
      for (let k = 0; k < word.length; k++) places[word[k]] |= 1 << k;
      marked = row;
    }
    const start = starts[column];
    const end = starts[column + 1];
    // In the bit-parallel method of Crochemore et al. (2001), each common letter clears one bit.
    let unmatched = -1;
    for (let at = start; at < end; at++) {
      const matches = unmatched & places[codes[at]];
      unmatched = (unmatched + matches) | (unmatched - matches);
    }
    let common = 0;
    for (let bits = ~unmatched; bits !== 0; bits &= bits - 1) common++;
    const likeness = common / Math.max(word.length, end - start, LEAST_LETTERS);
    return likeness > CHANCE ? Math.exp((STRENGTH * (likeness - CHANCE)) / (1 - CHANCE)) : 1;
  };
}
