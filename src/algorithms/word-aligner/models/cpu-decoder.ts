import type { Task } from '../../../core/task.js';
import {
  type DirectedCorpus,
  eachDirection,
  inBatches,
  lengthOf,
  type PairBatch,
} from '../corpus/bitext.js';
import { indexWords } from '../corpus/word-index.js';
import type { WordPairs } from '../corpus/word-pairs.js';
import { PairScores } from './pair-scores.js';
import { positionValues } from './parameters.js';
import { type DecodingModel, LEAST_PROBABILITY, type TokenLinks, type WordTable } from './types.js';

export const BATCH_CELLS = 2 ** 23;

/** A score must beat the best by this factor, as in `bestLinks`, so that rounding breaks no tie. */
const BETTER = 1.00002;

/**
 * Links each token to its best row, or the first of several that tie. The row must beat `threshold`
 * if there is one, and otherwise the empty word.
 */
function writeBest(
  { cells, sums, rows, m }: PairScores,
  nulls: number,
  threshold: number | undefined,
  decoded: TokenLinks,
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

/**
 * Looks up a batch's word pairs in the table. Both are sorted, so one walk through each suffices.
 */
function valuesFor(batch: WordPairs, table: WordTable, direction: number): Float32Array {
  const { rowStarts, columnOf } = table;
  const probabilities = table.probabilities[direction];
  const values = new Float32Array(batch.columnOf.length).fill(LEAST_PROBABILITY);
  for (let row = 0; row < rowStarts.length - 1; row++) {
    const end = rowStarts[row + 1];
    let entry = rowStarts[row];
    for (let at = batch.rowStarts[row]; at < batch.rowStarts[row + 1]; at++) {
      while (entry < end && columnOf[entry] < batch.columnOf[at]) entry++;
      if (entry < end && columnOf[entry] === batch.columnOf[at]) values[at] = probabilities[entry];
    }
  }
  return values;
}

export async function decodeBatch(
  batch: PairBatch,
  { words, positions, priors, threshold }: DecodingModel,
  decoded: readonly TokenLinks[],
  task: Task,
): Promise<void> {
  const index = await indexWords(batch, task);
  const places = positions ? [await positionValues(positions, batch, task)] : [];
  const directions = priors.map((prior, direction) => {
    const values = valuesFor(index, words, direction);
    const lookup = { entryOf: index.entryOf, values, stride: 1 };
    return new PairScores(batch, direction, [lookup, ...places], prior);
  });
  const starts = eachDirection(batch).map(({ generated }) => generated.starts);
  for (let pair = 0; pair < batch.pairs; pair++) {
    if (pair % 16 === 0) await task.checkpoint();
    if (lengthOf(batch.generated, pair) === 0) continue;
    for (const scores of directions) scores.load(pair, batch.cellStarts[pair]);
    if (threshold !== undefined || decoded[0].posteriors) {
      directions.forEach((scores, direction) => {
        scores.normalize();
        const { cells, rows, m } = scores;
        decoded[direction].posteriors?.set(
          starts[direction][pair],
          cells.slice(batch.nulls * m, rows * m),
        );
      });
    }
    if (threshold !== undefined) directions[0].agreeWith(directions[1]);
    directions.forEach((scores, direction) => {
      writeBest(scores, batch.nulls, threshold, decoded[direction], starts[direction][pair]);
    });
  }
}

export async function decodeOnCpu(
  text: DirectedCorpus,
  model: DecodingModel,
  decoded: readonly TokenLinks[],
  task: Task,
): Promise<void> {
  for (const batch of inBatches(text, BATCH_CELLS)) await decodeBatch(batch, model, decoded, task);
}
