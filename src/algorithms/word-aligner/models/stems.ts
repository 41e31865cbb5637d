// The table of `'best'`. A word pair's probability is the geometric mean of those of the whole words
// and of their stems, times a factor for their spelling. So a rare form learns from its relatives.
import { floatsFor, runStemJob } from '#aligner-threads';
import { total } from '../../../core/arrays.js';
import type { Task } from '../../../core/task.js';
import { countingSort } from '../corpus/counting-sort.js';
import { Vocabulary } from '../corpus/vocabulary.js';
import { firstLetters, withoutAccents } from '../corpus/word-forms.js';
import { eachRow, type WordPairs } from '../corpus/word-pairs.js';
import { spellingsOf, type Transliteration, transliterationFrom } from './spelling.js';
import { type CountedPairs, type Level, mean, type StemJob } from './stem-rows.js';

/** How many letters a stem has at each level but the last, which is that of whole words. */
const LETTERS = [3, 4, 6];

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

/** Words that are ready for their pairs to be asked for. */
type Query = Pick<StemJob, 'levels' | 'order' | 'spellings'>;

/** Word pairs, with room for their results. */
type Sheet = Pick<StemJob, 'pairs' | 'factors' | 'probabilities'>;

/** Unless the factors are kept for another time, the results overwrite them. */
export function sheetFor(pairs: WordPairs, kept?: Float32Array): Sheet {
  const probabilities = [floatsFor(pairs), floatsFor(pairs)];
  return { pairs, factors: kept ?? probabilities[0], probabilities };
}

/** The words as each level has them. */
function stemsOf(axes: Axes): Axes[] {
  const plain = axes.map((words) => words.map(withoutAccents));
  const cut = (letters: number): Axes =>
    plain.map((words) => words.map((word) => firstLetters(word, letters)));
  return LETTERS.map(cut).concat([axes]);
}

/** Adds some entries to the totals of their columns, and returns their sum. */
function addToColumns(
  { columnOf, counts }: CountedPairs,
  start: number,
  end: number,
  totals: Float64Array,
): number {
  let sum = 0;
  for (let at = start; at < end; at++) {
    const count = counts[at];
    sum += count;
    totals[columnOf[at]] += count;
  }
  return sum;
}

/** Pools the counts of word pairs by their stems, and gives any word pair its probabilities. */
export class StemTables {
  /** These three have an item for each level, and the last two then one for each side. */
  private readonly levels: Level[] = [];
  private readonly stems: Vocabulary[][] = [];
  private totals: Float64Array[][] = [];
  private letters: Transliteration = new Map();

  constructor(
    private readonly axes: Axes,
    private readonly table: CountedPairs,
  ) {
    for (const cut of stemsOf(axes)) {
      const stems = cut.map((words) => new Vocabulary(Array.from(new Set(words))));
      const asked = cut.map((words, side) => stems[side].linesOf(words));
      // The empty word has a line, and so do all unseen stems together.
      const relatives = countingSort(asked[0], asked[0].length + 1);
      this.stems.push(stems);
      this.levels.push({ relatives, stemOf: asked[1], asked });
    }
  }

  /** Sums the table's present counts, by rows and by columns. */
  async pool(task: Task): Promise<void> {
    const { rowStarts, columnOf, counts } = this.table;
    const ofWords = this.axes.map(({ length }) => new Float64Array(length + 1));
    const [ofRows, ofColumns] = ofWords;
    await eachRow(rowStarts, task, (row, start, end) => {
      // Row 0 and column 0 are the empty words, each of which belongs to one direction.
      const first = start < end && columnOf[start] === 0 ? start + 1 : start;
      if (row > 0 && first > start) ofColumns[0] += counts[start];
      ofRows[row] =
        row > 0
          ? addToColumns(this.table, first, end, ofColumns)
          : total(counts.subarray(first, end));
    });
    this.totals = this.levels.map(({ asked }) =>
      asked.map((stemOf, side) => {
        const totals = new Float64Array(stemOf.length + 1);
        for (let word = 0; word < stemOf.length; word++)
          totals[stemOf[word]] += ofWords[side][word];
        return totals;
      }),
    );
  }

  /** Learns how the two alphabets correspond, from the surest pairs of whole words in the pooled counts. */
  async learnLetters(task: Task): Promise<void> {
    const { rowStarts, columnOf, counts } = this.table;
    const [ofRows, ofColumns] = this.totals[LETTERS.length];
    const translations: string[][] = [];
    await eachRow(rowStarts, task, (row, start, end) => {
      for (let at = start; at < end && row > 0; at++) {
        const column = columnOf[at];
        if (column > 0 && counts[at] * counts[at] > SURE * ofRows[row] * ofColumns[column])
          translations.push([this.axes[0][row - 1], this.axes[1][column - 1]]);
      }
    });
    this.letters = transliterationFrom(translations);
  }

  /** Prepares for pairs of other words, or else of the table's own. */
  query(axes?: Axes): Query {
    const levels = axes
      ? stemsOf(axes).map((cut, k) => ({
          ...this.levels[k],
          asked: cut.map((words, side) => this.stems[k][side].linesOf(words)),
        }))
      : this.levels;
    const [a, b, c] = levels.map(({ asked }) => asked[0]);
    const order = a.map((_, row) => row).sort((i, j) => a[i] - a[j] || b[i] - b[j] || c[i] - c[j]);
    return { levels, order, spellings: spellingsOf(axes ?? this.axes, this.letters) };
  }

  /** Writes each pair's probability in the two directions. */
  fill(query: Query, sheet: Sheet, task: Task, added = IN_NEW_TEXT): Promise<void> {
    const totals = query.levels[0].asked.map(({ length }, side) => {
      const products = new Float64Array(length).fill(1);
      query.levels.forEach(({ asked }, k) => {
        for (let word = 0; word < length; word++)
          products[word] *= this.totals[k][side][asked[side][word]] + added.total;
      });
      return products.map(mean);
    });
    return runStemJob({ ...query, ...sheet, table: this.table, totals, added: added.count }, task);
  }
}
