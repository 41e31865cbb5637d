// The table of `'best'`. A word pair's probability is the geometric mean of those of the whole words
// and of their stems, times a factor for their spelling. So a rare form learns from its relatives.
import type { Task } from '../../../core/task.js';
import { countingSort } from '../corpus/counting-sort.js';
import { Vocabulary } from '../corpus/vocabulary.js';
import { firstLetters, withoutAccents } from '../corpus/word-forms.js';
import { collectPairs, eachRow, entriesIn, type WordPairs } from '../corpus/word-pairs.js';
import { spellingPrior, type Transliteration, transliterationFrom } from './spelling.js';
import { LEAST_PROBABILITY } from './types.js';

/** How many letters a stem has at each level. With four levels, the mean takes two square roots. */
const LEVELS = [3, 4, 6, Infinity];
const mean = (product: number): number => Math.sqrt(Math.sqrt(product));

/** Two words are taken to translate each other if their two probabilities multiply to more than this. */
const SURE = 0.1;

/** What is added to every count, and to every total. */
interface Smoothing {
  readonly count: number;
  readonly total: number;
}

/** EM does best with next to none. */
export const IN_TRAINING: Smoothing = { count: 1e-12, total: 1e-9 };
/** A word that one level has never seen must not overrule the others. */
const IN_NEW_TEXT: Smoothing = { count: 1e-4, total: 1 };

/** The words of the rows, and those of the columns. */
type Axes = readonly (readonly string[])[];

/** The pairs of stems of one length, with their counts, and the totals of the rows and the columns. */
interface Level {
  readonly stems: readonly Vocabulary[];
  readonly pairs: WordPairs;
  readonly counts: Float64Array;
  readonly totals: readonly Float64Array[];
}

/** Where some word pairs are in a level: each word's row or column, and each pair's entry or −1. */
interface Places {
  readonly lines: readonly Int32Array[];
  readonly entries: Int32Array;
}

/** Word pairs that are ready to get their probabilities. */
interface Query {
  readonly pairs: WordPairs;
  readonly places: readonly Places[];
  readonly spelling: Float32Array;
}

function stemsOf(words: readonly string[], letters: number): readonly string[] {
  if (letters === Infinity) return words;
  return words.map((word) => firstLetters(withoutAccents(word), letters));
}

async function levelOf(axes: Axes, words: WordPairs, letters: number, task: Task): Promise<Level> {
  const cut = axes.map((axis) => stemsOf(axis, letters));
  const stems = cut.map((axis) => new Vocabulary(Array.from(new Set(axis))));
  const [rows, columns] = cut.map((axis, side) => stems[side].linesOf(axis));
  const sizes = stems.map((axis) => axis.words.length + 1);
  const { order, starts } = countingSort(rows, sizes[0]);
  const { rowStarts, columnOf } = words;
  const pairs = await collectPairs(sizes[0], sizes[1], task, (row, met) => {
    for (let k = starts[row]; k < starts[row + 1]; k++)
      for (let at = rowStarts[order[k]], end = rowStarts[order[k] + 1]; at < end; at++)
        met.add(columns[columnOf[at]]);
  });
  // Unseen stems have one more line, whose total stays 0.
  const totals = sizes.map((size) => new Float64Array(size + 1));
  return { stems, pairs, counts: new Float64Array(pairs.columnOf.length), totals };
}

/** Pools the counts of word pairs by their stems, and gives any word pair its probabilities. */
export class StemTables {
  private constructor(
    private readonly levels: readonly Level[],
    private readonly task: Task,
    private letters: Transliteration = new Map(),
  ) {}

  /** Makes empty tables for the stems of these word pairs. */
  static async of(axes: Axes, words: WordPairs, task: Task): Promise<StemTables> {
    const levels: Level[] = [];
    for (const letters of LEVELS) levels.push(await levelOf(axes, words, letters, task));
    return new StemTables(levels, task);
  }

  /** The same tables, for use in another call. */
  during(task: Task): StemTables {
    return new StemTables(this.levels, task, this.letters);
  }

  async placesOf(axes: Axes, pairs: WordPairs): Promise<Places[]> {
    const places: Places[] = [];
    for (const { stems, pairs: table } of this.levels) {
      const letters = LEVELS[places.length];
      const lines = axes.map((axis, side) => stems[side].linesOf(stemsOf(axis, letters)));
      places.push({ lines, entries: await entriesIn(table, pairs, this.task, lines) });
    }
    return places;
  }

  async locate(axes: Axes, pairs: WordPairs, places?: readonly Places[]): Promise<Query> {
    const { rowStarts, columnOf } = pairs;
    const spelling = new Float32Array(columnOf.length);
    const factorOf = spellingPrior(axes[0], axes[1], this.letters);
    await eachRow(rowStarts, this.task, (row, start, end) => {
      for (let at = start; at < end; at++) spelling[at] = factorOf(row, columnOf[at]);
    });
    return { pairs, places: places ?? (await this.placesOf(axes, pairs)), spelling };
  }

  /** Takes the counts of the word pairs that the tables were made for. */
  async pool(places: readonly Places[], wordCounts: Float32Array): Promise<void> {
    for (let level = 0; level < LEVELS.length; level++) {
      const { pairs, counts, totals } = this.levels[level];
      const { entries } = places[level];
      const { rowStarts, columnOf } = pairs;
      for (const sums of [counts, ...totals]) sums.fill(0);
      for (let at = 0; at < entries.length; at++) counts[entries[at]] += wordCounts[at];
      const [ofRows, ofColumns] = totals;
      await eachRow(rowStarts, this.task, (row, start, end) => {
        // Row 0 and column 0 are the empty words, each of which belongs to one direction.
        for (let at = start; at < end; at++) {
          if (columnOf[at] > 0) ofRows[row] += counts[at];
          if (row > 0) ofColumns[columnOf[at]] += counts[at];
        }
      });
    }
  }

  /** Learns how the two alphabets correspond, from the surest pairs of whole words in the pooled counts. */
  async learnLetters(): Promise<void> {
    const { stems, pairs, counts, totals } = this.levels[LEVELS.length - 1];
    const translations: string[][] = [];
    await eachRow(pairs.rowStarts, this.task, (row, start, end) => {
      for (let at = start; at < end && row > 0; at++) {
        const column = pairs.columnOf[at];
        if (column > 0 && counts[at] * counts[at] > SURE * totals[0][row] * totals[1][column])
          translations.push([stems[0].words[row - 1], stems[1].words[column - 1]]);
      }
    });
    this.letters = transliterationFrom(translations);
  }

  /** Each pair's probability in the two directions. */
  async probabilities(
    { pairs, places, spelling }: Query,
    added = IN_NEW_TEXT,
  ): Promise<Float32Array[]> {
    const { levels } = this;
    const { rowStarts, columnOf } = pairs;
    const [ofRows, ofColumns] = [0, 1].map((side) =>
      Float64Array.from(places[0].lines[side], (_, word) => {
        let product = 1;
        for (let k = 0; k < levels.length; k++)
          product *= levels[k].totals[side][places[k].lines[side][word]] + added.total;
        return mean(product);
      }),
    );
    const [forward, opposite] = [spelling.slice(), spelling.slice()];
    const products = new Float64Array(ofColumns.length);
    await eachRow(rowStarts, this.task, (row, start, end) => {
      products.fill(1, 0, end - start);
      for (let k = 0; k < levels.length; k++) {
        const { counts } = levels[k];
        const { entries } = places[k];
        for (let at = start; at < end; at++)
          products[at - start] *= (entries[at] < 0 ? 0 : counts[entries[at]]) + added.count;
      }
      for (let at = start; at < end; at++) {
        const count = spelling[at] * mean(products[at - start]);
        forward[at] = Math.max(count / ofRows[row], LEAST_PROBABILITY);
        opposite[at] = Math.max(count / ofColumns[columnOf[at]], LEAST_PROBABILITY);
      }
    });
    return [forward, opposite];
  }
}
