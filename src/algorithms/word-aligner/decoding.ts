import { type Engine, type FilledTable, lengthOf } from '../../core/alignment.js';
import { total } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { indexPositions, indexWords } from '../../data/cell-index.js';
import { type Corpus, directed, inBatches } from '../../data/corpus.js';
import type { Link } from './links.js';
import { diagonalOf, type OneWay, positionValues, uniformPrior } from './one-way.js';
import type { AlignerSettings } from './options.js';

export interface Decoding {
  /** A pair's best links, source-first. */
  linksOf(pair: number): Link[];
  /** Each pair's log-probability. −Infinity for a skipped one. */
  readonly scores: Float64Array;
}

/** Decodes any text, a batch at a time. Only the entries that a batch needs go to the device. */
export async function decodeCorpus(
  engine: Engine,
  corpus: Corpus,
  { reverse, lexicon, tension, positions }: OneWay,
  settings: AlignerSettings,
  task: Task,
): Promise<Decoding> {
  const direction = directed(corpus, reverse, settings.useNull);
  const { given, generated } = direction;
  const numbers = Int32Array.from(generated.words, (word) => lexicon.generated.numberOf(word));
  const best = new Int32Array(generated.tokens.length);
  const scores = new Float64Array(direction.pairs).fill(-Infinity);
  for (const batch of inBatches(direction, engine.batchCells)) {
    const words = await indexWords(batch, task);
    const tables: FilledTable[] = [
      { entryOf: words.entryOf, values: lexicon.valuesFor(words, given.words, numbers) },
    ];
    if (positions) {
      const { entryOf, shapes } = await indexPositions(batch, task);
      tables.push({ entryOf, values: positionValues(positions, shapes, batch.nulls) });
    }
    const { links, logSums } = await engine.decode(batch, tables, diagonalOf(settings, tension));
    const { starts } = batch.generated;
    best.set(links, starts[0]);
    for (let pair = 0; pair < batch.pairs; pair++) {
      if (lengthOf(batch.generated, pair) === 0) continue;
      const sum = total(logSums.subarray(starts[pair] - starts[0], starts[pair + 1] - starts[0]));
      scores[batch.firstPair + pair] =
        sum + (settings.model === 'ibm1' ? uniformPrior(batch, pair) : 0);
    }
  }
  const linksOf = (pair: number): Link[] => {
    const links: Link[] = [];
    for (let j = 0; j < lengthOf(generated, pair); j++) {
      const i = best[generated.starts[pair] + j];
      // Only the diagonal model can place an unseen word.
      const isPlaced =
        settings.model === 'diagonal' || numbers[generated.tokens[generated.starts[pair] + j]] >= 0;
      if (i >= 0 && isPlaced) links.push(reverse ? [j, i] : [i, j]);
    }
    return links;
  };
  return { linksOf, scores };
}
