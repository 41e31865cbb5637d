// What a fit knows before it reads its corpus: a dictionary, and the model that it goes on from.
import { firstAtLeast, range } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { type DirectedCorpus, lengthOf } from './corpus/bitext.js';
import type { Hint } from './corpus/corpus.js';
import { countingSort } from './corpus/counting-sort.js';
import { collectPairs, eachRow, entriesIn, type WordPairs } from './corpus/word-pairs.js';
import type { AlignmentModel } from './models/parameters.js';
import type { WordTable } from './models/types.js';

/** The count of every pair of words in a flat table of `'best'`. */
const FLAT_COUNT = 0.01;

export interface Evidence {
  /** The dictionary, with the given word first. */
  readonly hints: readonly Hint[];
  /** Its words have the same numbers in the new corpus. */
  readonly earlier?: AlignmentModel;
}

/** How often the corpus and the dictionary have each word, after the empty word, which is in every pair. */
export function frequenciesIn(
  { given, generated, weights }: DirectedCorpus,
  hints: readonly Hint[],
): number[][] {
  return [given, generated].map((side, k) => {
    const frequencies = new Float64Array(side.words.length + 1);
    for (const hint of hints) frequencies[hint[k]] += hint[2];
    weights.forEach((weight, pair) => {
      if (lengthOf(side, pair) > 0) frequencies[0] += weight;
      for (let token = side.starts[pair]; token < side.starts[pair + 1]; token++)
        frequencies[side.tokens[token] + 1] += weight;
    });
    return Array.from(frequencies);
  });
}

/**
 * Old evidence stays as far as the new corpus has less of it. So the same corpus, or a larger one, is
 * not counted twice, and a small one does not wipe out what was learned.
 */
export function keptShare(before: number, now: number): number {
  return before > now ? 1 - now / before : 0;
}

/** The earlier model's frequencies. If it has none, each word is taken to be as frequent as now, or 1. */
export function frequenciesBefore(
  earlier: AlignmentModel,
  now: readonly number[][],
): readonly number[][] {
  return earlier.frequencies ?? now.map((side) => side.map((frequency) => frequency || 1));
}

/** The word pairs of the evidence, which the table must have even if the corpus does not. */
export async function knownPairs(
  { hints, earlier }: Evidence,
  { given, generated }: DirectedCorpus,
  task: Task,
): Promise<WordPairs | undefined> {
  if (hints.length === 0 && !earlier) return undefined;
  const rows = given.words.length + 1;
  const { order, starts } = countingSort(
    Int32Array.from(hints, ([row]) => row),
    rows,
  );
  const { rowStarts = [], columnOf = [] } = earlier?.lexicon.table ?? {};
  return collectPairs(rows, generated.words.length + 1, task, (row, met) => {
    for (let k = starts[row]; k < starts[row + 1]; k++) met.add(hints[order[k]][1]);
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) met.add(columnOf[at]);
  });
}

/**
 * The counts that each update adds to the corpus's own, and the table to start from: each
 * direction's probabilities, or an earlier `'best'` model's counts.
 */
export async function weighEvidence(
  { hints, earlier }: Evidence,
  words: WordPairs,
  joint: boolean,
  frequencies: readonly number[][],
  task: Task,
): Promise<{ counts: Float32Array; start: Float32Array[] }> {
  const { rowStarts, columnOf } = words;
  const counts = new Float32Array(columnOf.length);
  for (const [row, column, weight] of hints) {
    const [start, end] = [rowStarts[row], rowStarts[row + 1]];
    counts[start + firstAtLeast(columnOf.subarray(start, end), column)] += weight;
  }
  const directions = range(joint ? 2 : 1);
  const uniform = directions.map((direction) => 1 / (frequencies[1 - direction].length - 1));
  if (!earlier) {
    // Each word starts with one count spread evenly, and those of the dictionary.
    const totals = frequencies.map(({ length }) => new Float64Array(length).fill(1));
    for (const hint of hints) for (const side of [0, 1]) totals[side][hint[side]] += hint[2];
    const start = directions.map(() => counts.slice());
    await eachRow(rowStarts, task, (row, first, end) => {
      start.forEach((values, direction) => {
        for (let at = first; at < end; at++)
          values[at] =
            (counts[at] + uniform[direction]) / totals[direction][direction ? columnOf[at] : row];
      });
    });
    return { counts, start };
  }
  const { table } = earlier.lexicon;
  const [forward, opposite] = table.probabilities;
  const seen = frequenciesBefore(earlier, frequencies);
  const [rowShares, columnShares] = seen.map((before, side) =>
    before.map((frequency, word) => keptShare(frequency, frequencies[side][word])),
  );
  const entries = await entriesIn(table, words, task);
  await eachRow(rowStarts, task, (row, start, end) => {
    for (let at = start; at < end; at++) {
      const entry = entries[at];
      if (entry < 0) continue;
      const column = columnOf[at];
      const count =
        table.counts?.[entry] ??
        (column > 0 ? forward[entry] * seen[0][row] : opposite[entry] * seen[1][0]);
      const share = Math.max(rowShares[0], rowShares[row], columnShares[column]);
      // The old count includes the dictionary's, which must not be added again at each fit.
      counts[at] += share * Math.max(count - counts[at], 0);
    }
  });
  // The start flattens fast as the corpus outgrows the old one, or EM would keep old mistakes.
  const trust = Math.min(seen[0][0] / frequencies[0][0], 1) ** 4;
  const learned = table.counts ? [table.counts] : table.probabilities;
  const start = learned.map(() => new Float32Array(entries.length));
  await eachRow(rowStarts, task, (_, first, end) => {
    start.forEach((values, direction) => {
      const flat = table.counts ? FLAT_COUNT : uniform[direction];
      // A new pair of words has its stems to start from in `'best'`, and otherwise nothing.
      const unknown = table.counts ? 0 : flat;
      for (let at = first; at < end; at++) {
        const value = entries[at] < 0 ? unknown : learned[direction][entries[at]];
        values[at] = trust * value + (1 - trust) * flat;
      }
    });
  });
  return { counts, start };
}

/** Variational Bayes would discount old counts again, so words with no new evidence get their old rows. */
export function keepUnseenRows(
  { rowStarts, probabilities }: WordTable,
  { earlier }: Evidence,
  frequencies: readonly number[],
): void {
  if (!earlier) return;
  const { rowStarts: starts, probabilities: learned } = earlier.lexicon.table;
  for (let row = 0; row < starts.length - 1; row++) {
    if (frequencies[row] > 0) continue;
    probabilities[0].set(learned[0].subarray(starts[row], starts[row + 1]), rowStarts[row]);
  }
}
