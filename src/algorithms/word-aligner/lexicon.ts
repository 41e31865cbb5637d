import { LEAST_PROBABILITY } from '../../core/alignment.js';
import type { WordIndex } from '../../data/cell-index.js';
import type { Vocabulary } from './vocabulary.js';

/** A word, and its probability as a translation. */
export interface Translation {
  readonly word: string;
  readonly probability: number;
}

/** The translation table t(generated | given). Row 0 is the empty word's, and row w + 1 is word w's. */
export class Lexicon {
  constructor(
    readonly given: Vocabulary,
    readonly generated: Vocabulary,
    readonly rowStarts: Int32Array,
    readonly targets: Int32Array,
    readonly probabilities: Float32Array,
  ) {}

  probability(given: string | null, generated: string): number {
    const [start, end] = this.rowOf(given);
    const at = this.targets.subarray(start, end).indexOf(this.generated.numberOf(generated));
    return at < 0 ? 0 : this.probabilities[start + at];
  }

  /** In the table's own order. */
  translations(given: string | null): Translation[] {
    const [start, end] = this.rowOf(given);
    return Array.from(this.targets.subarray(start, end), (target, at) => ({
      word: this.generated.words[target],
      probability: this.probabilities[start + at],
    }));
  }

  /** The probabilities of another text's entries, that text having numbered its words in its own way. */
  valuesFor(
    index: WordIndex,
    givenWords: readonly string[],
    generatedNumbers: Int32Array,
  ): Float32Array {
    const { targets, probabilities } = this;
    const values = new Float32Array(index.targets.length);
    // Each generated word's entry in the row at hand, if it is within that row.
    const entryOf = new Int32Array(this.generated.words.length + 1).fill(-1);
    for (let row = 0; row <= givenWords.length; row++) {
      if (index.rowStarts[row] === index.rowStarts[row + 1]) continue;
      const [start, end] = this.rowOf(row === 0 ? null : givenWords[row - 1]);
      for (let entry = start; entry < end; entry++) entryOf[targets[entry] + 1] = entry;
      for (let at = index.rowStarts[row]; at < index.rowStarts[row + 1]; at++) {
        const entry = entryOf[generatedNumbers[index.targets[at]] + 1];
        values[at] = entry >= start && entry < end ? probabilities[entry] : LEAST_PROBABILITY;
      }
    }
    return values;
  }

  private rowOf(given: string | null): [number, number] {
    const row = given === null ? 0 : this.given.numberOf(given) + 1;
    return row === 0 && given !== null ? [0, 0] : [this.rowStarts[row], this.rowStarts[row + 1]];
  }
}
