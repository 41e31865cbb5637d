import { firstAtLeast } from '../../../core/arrays.js';
import type { Task } from '../../../core/task.js';
import type { Vocabulary } from '../corpus/vocabulary.js';
import { StemTables } from './stems.js';
import type { WordTable } from './types.js';

/** A word, and its probability as a translation. */
export interface Translation {
  readonly word: string;
  readonly probability: number;
}

/** The translation table t(generated | given), by words. */
export class Lexicon {
  private stems?: StemTables;

  constructor(
    readonly given: Vocabulary,
    readonly generated: Vocabulary,
    readonly table: WordTable,
  ) {}

  probability(given: string | null, generated: string): number {
    const { columns, probabilities } = this.rowOf(given);
    const column = this.generated.numberOf(generated) + 1;
    const at = firstAtLeast(columns, column);
    return columns[at] === column ? probabilities[at] : 0;
  }

  /** Lists a word's translations in the order of the table, not by probability. */
  translations(given: string | null): Translation[] {
    const { columns, probabilities } = this.rowOf(given);
    return Array.from(columns, (column, at) => ({
      word: this.generated.words[column - 1],
      probability: probabilities[at],
    }));
  }

  /** The tables that `'best'` aligns by. They are made once, from its counts. */
  async stemTables(counts: Float32Array, task: Task): Promise<StemTables> {
    if (!this.stems) {
      const axes = [this.given.words, this.generated.words];
      const { rowStarts, columnOf } = this.table;
      const stems = new StemTables(axes, { rowStarts, columnOf, counts });
      await stems.pool(task);
      await stems.learnLetters(task);
      this.stems = stems;
    }
    return this.stems;
  }

  private rowOf(given: string | null): { columns: Int32Array; probabilities: Float32Array } {
    const { rowStarts, columnOf, probabilities } = this.table;
    const row = given === null ? 0 : this.given.numberOf(given) + 1;
    const [first, end = first] = rowStarts.subarray(row);
    // Column 0 is the opposite direction's empty word.
    const start = columnOf[first] === 0 ? first + 1 : first;
    return {
      columns: columnOf.subarray(start, end),
      probabilities: probabilities[0].subarray(start, end),
    };
  }
}
