// What a fit knows before it reads its corpus: a dictionary, and the model that it goes on from.
import { firstAtLeast } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { type DirectedCorpus, lengthOf } from './corpus/bitext.js';
import type { Hint } from './corpus/corpus.js';
import { countingSort } from './corpus/counting-sort.js';
import { collectPairs, eachRow, entriesIn, type WordPairs } from './corpus/word-pairs.js';
import type { AlignmentModel } from './models/parameters.js';

export interface Evidence {
  /** The dictionary, with the given word first. */
  readonly hints: readonly Hint[];
  /** Its words have the same numbers in the new corpus. */
  readonly earlier?: AlignmentModel;
}

/** How often each word of the two sides occurs, after the empty word, which is in every pair. */
export function frequenciesIn({ given, generated, weights }: DirectedCorpus): number[][] {
  return [given, generated].map((side) => {
    const frequencies = new Float64Array(side.words.length + 1);
    weights.forEach((weight, pair) => {
      if (lengthOf(side, pair) > 0) frequencies[0] += weight;
      for (let token = side.starts[pair]; token < side.starts[pair + 1]; token++)
        frequencies[side.tokens[token] + 1] += weight;
    });
    return Array.from(frequencies);
  });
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
 * direction's probabilities, or for `'best'` its counts.
 */
export async function weighEvidence(
  { hints, earlier }: Evidence,
  words: WordPairs,
  frequencies: readonly number[][],
  task: Task,
): Promise<{ counts: Float32Array; start?: Float32Array[] }> {
  const { rowStarts, columnOf } = words;
  const counts = new Float32Array(columnOf.length);
  for (const [row, column, weight] of hints) {
    const [start, end] = [rowStarts[row], rowStarts[row + 1]];
    counts[start + firstAtLeast(columnOf.subarray(start, end), column)] += weight;
  }
  if (!earlier) return { counts };
  const { table } = earlier.lexicon;
  const [forward, opposite] = table.probabilities;
  const seen = earlier.frequencies;
  // Old counts stay as far as the new corpus has less of a word. So the same corpus, or a larger
  // one, is not counted twice, and a small one does not wipe out what was learned.
  const [rowShares, columnShares] = seen.map((before, side) =>
    before.map((frequency, word) => (frequency > 0 ? 1 - frequencies[side][word] / frequency : 0)),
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
      counts[at] += count * Math.max(rowShares[row], columnShares[column], 0);
    }
  });
  if (table.counts) {
    const learned = table.counts;
    return { counts, start: [Float32Array.from(entries, (entry) => learned[entry] ?? 0)] };
  }
  // A new pair of words starts as it would in a uniform table.
  const start = table.probabilities.map((learned, direction) => {
    const uniform = 1 / frequencies[1 - direction].length;
    return Float32Array.from(entries, (entry) => (entry < 0 ? uniform : learned[entry]));
  });
  return { counts, start };
}
