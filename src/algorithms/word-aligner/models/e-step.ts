import { lengthOf, type PairBatch } from '../corpus/bitext.js';
import { zeroStatistics } from './jumps.js';
import { PairScores } from './pair-scores.js';
import type { AlignmentPrior, AlignmentStatistics, CellLookup } from './types.js';

/** For each table, the lookup of each direction. An entry's count follows its probabilities. */
export type Lookups = readonly (readonly CellLookup[])[];

/**
 * The E-step adds the posteriors of a batch to the tables' counts, and returns each direction's
 * statistics. If `posteriors` is given, they go there instead, cell by cell.
 */
export function eStep(
  batch: PairBatch,
  tables: Lookups,
  priors: readonly AlignmentPrior[],
  posteriors?: Float64Array,
): AlignmentStatistics[] {
  const statistics = priors.map(zeroStatistics);
  const directions = priors.map((prior, direction) => {
    const lookups = tables.map((table) => table[direction]);
    return new PairScores(batch, direction, lookups, prior);
  });
  const [scores, opposite] = directions;
  for (let pair = 0; pair < batch.pairs; pair++) {
    if (lengthOf(batch.generated, pair) === 0) continue;
    const weight = batch.weights[pair];
    directions.forEach((each, direction) => {
      each.load(pair, batch.firstCell + batch.cellStarts[pair]);
      each.addStatistics(statistics[direction], weight);
      each.normalize();
    });
    if (opposite) scores.agreeWith(opposite);
    // Links are counted once. Of the opposite direction, only the empty word has entries of its own.
    if (posteriors) {
      opposite?.writeCounts(posteriors, batch.nulls, weight);
      scores.writeCounts(posteriors, scores.rows, weight);
    } else {
      opposite?.addCounts(tables[0][1], 1, batch.nulls, weight);
      for (const [lookup] of tables)
        scores.addCounts(lookup, directions.length, scores.rows, weight);
    }
  }
  return statistics;
}
