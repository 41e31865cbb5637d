import type { Task } from '../../../core/task.js';
import { type Batch, inBatches } from '../corpus/corpus.js';
import { indexWords } from '../corpus/word-index.js';
import { PairScores } from './pair-scores.js';
import {
  type Decoded,
  type Direction,
  LEAST_PROBABILITY,
  lengthOf,
  type Reading,
  undecoded,
  type WordPairs,
  type WordTable,
  waysOf,
} from './types.js';

const BATCH_CELLS = 2 ** 23;

/** As in `bestLinks`: scores that differ by less are tied, whatever rounding has made of them. */
const BETTER = 1.00002;

/** The first of the best rows in each column. With a `threshold`, that stands for the empty word. */
function writeBest(
  { cells, sums, rows, m }: PairScores,
  nulls: number,
  threshold: number | undefined,
  decoded: Decoded,
  first: number,
): void {
  for (let j = 0; j < m; j++) {
    let link = -1;
    let best = threshold ?? nulls * cells[j];
    for (let row = nulls; row < rows; row++) {
      if (cells[row * m + j] <= BETTER * best) continue;
      best = cells[row * m + j];
      link = row - nulls;
    }
    decoded.links[first + j] = link;
    decoded.logSums[first + j] = Math.log(sums[j]);
  }
}

/** The table's probabilities for a batch's own entries. Both have their rows in order, so they merge. */
function valuesFor(batch: WordPairs, table: WordTable, way: number): Float32Array {
  const { rowStarts, columnOf } = table;
  const probabilities = table.probabilities[way];
  const values = new Float32Array(batch.columnOf.length).fill(LEAST_PROBABILITY);
  for (let row = 0; row < rowStarts.length - 1; row++) {
    const end = rowStarts[row + 1];
    for (
      let at = batch.rowStarts[row], entry = rowStarts[row];
      at < batch.rowStarts[row + 1];
      at++
    ) {
      while (entry < end && columnOf[entry] < batch.columnOf[at]) entry++;
      if (entry < end && columnOf[entry] === batch.columnOf[at]) values[at] = probabilities[entry];
    }
  }
  return values;
}

async function decodeBatch(
  batch: Batch,
  { words, positions, priors, threshold }: Reading,
  decoded: readonly Decoded[],
  task: Task,
): Promise<void> {
  const index = await indexWords(batch, task);
  const places = positions ? [{ ...(await positions(batch)), stride: 1 }] : [];
  const ways = priors.map((prior, way) => {
    const lookup = { entryOf: index.entryOf, values: valuesFor(index, words, way), stride: 1 };
    return new PairScores(batch, way, [lookup, ...places], prior);
  });
  const starts = waysOf(batch).map(({ generated }) => generated.starts);
  for (let pair = 0; pair < batch.pairs; pair++) {
    if (pair % 16 === 0) await task.checkpoint();
    if (lengthOf(batch.generated, pair) === 0) continue;
    for (const scores of ways) scores.load(pair, batch.cellStarts[pair]);
    if (threshold !== undefined) {
      for (const scores of ways) scores.normalize();
      ways[0].agreeWith(ways[1]);
    }
    ways.forEach((scores, way) => {
      writeBest(scores, batch.nulls, threshold, decoded[way], starts[way][pair]);
    });
  }
}

export async function decode(text: Direction, reading: Reading, task: Task): Promise<Decoded[]> {
  const decoded = undecoded(text);
  for (const batch of inBatches(text, BATCH_CELLS))
    await decodeBatch(batch, reading, decoded, task);
  return decoded;
}
