// What the aligner has a thread do.
import { Task } from '../../../core/task.js';
import { emptyColumns, lengthOf, type PairBatch } from '../corpus/bitext.js';
import type { SortedByKey } from '../corpus/counting-sort.js';
import { findWordPairs, sortCells } from '../corpus/word-index.js';
import type { WordPairs } from '../corpus/word-pairs.js';
import { decodeBatch } from '../models/cpu-decoder.js';
import { eStep, type Lookups } from '../models/e-step.js';
import { type StemJob, writeProbabilities } from '../models/stem-rows.js';
import type { DecodingModel, TokenLinks } from '../models/types.js';

/**
 * Adds a share of the batches' posteriors to the counts. Each entry belongs to one thread, which adds
 * in the order of the corpus, so neither locks nor the number of threads come into it.
 */
function addPosteriors(
  batches: readonly PairBatch[],
  posteriors: readonly Float64Array[],
  tables: Lookups,
  thread: number,
  threads: number,
): void {
  tables.forEach(([{ entryOf, values, stride }], table) => {
    batches.forEach((batch, k) => {
      const { given, generated, nulls, cellStarts, firstCell } = batch;
      const counts = posteriors[k];
      for (let pair = 0; pair < batch.pairs; pair++) {
        const width = lengthOf(generated, pair) + emptyColumns(batch);
        for (
          let i = -nulls, start = cellStarts[pair];
          start < cellStarts[pair + 1];
          i++, start += width
        ) {
          // A row of cells shares its word in the first table, and its position in Model 2's.
          const owner = table > 0 || i < 0 ? i : given.tokens[given.starts[pair] + i];
          if ((owner + 1) % threads !== thread) continue;
          // Where the two empty words meet, there is nothing to count.
          const first = i < 0 ? start + emptyColumns(batch) : start;
          for (let cell = first; cell < start + width; cell++)
            values[entryOf[firstCell + cell] * stride + stride - 1] += counts[cell];
        }
      }
    });
  });
}

function decode(
  batch: PairBatch,
  model: DecodingModel,
  decoded: readonly TokenLinks[],
): Promise<void> {
  return decodeBatch(batch, model, decoded, new Task());
}

function stemRows(job: StemJob, first: number, end: number): Promise<void> {
  return writeProbabilities(job, new Task(), first, end);
}

function find(batch: PairBatch): Promise<WordPairs> {
  return findWordPairs(batch, new Task());
}

function sort(batch: PairBatch, sorted: SortedByKey): Promise<WordPairs> {
  return sortCells(batch, sorted, new Task());
}

export const CHORES = { eStep, addPosteriors, decode, stemRows, find, sort };
