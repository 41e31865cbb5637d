import type { Task } from '../../../core/task.js';
import { emptyColumns, inBatches, lengthOf, type PairBatch } from '../corpus/bitext.js';
import { indexWords } from '../corpus/word-index.js';
import { columnsOf, type WordPairs } from '../corpus/word-pairs.js';
import { CountedTable } from './counted-table.js';
import { zeroStatistics } from './jumps.js';
import { PairScores } from './pair-scores.js';
import type { AlignmentStatistics, EmUpdate, Trainer, TrainingSetup } from './types.js';

const CELLS_PER_TURN = 2 ** 19;

/** The E-step adds the posteriors of a batch to the counts in `tables`. */
function eStep(
  batch: PairBatch,
  tables: readonly CountedTable[],
  { priors }: EmUpdate,
  statistics: readonly AlignmentStatistics[],
): void {
  const directions = priors.map((prior, direction) => {
    const lookups = tables.map((table) => table.lookups[direction]);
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
    if (opposite) {
      scores.agreeWith(opposite);
      // Its links are counted below. Only its empty word has entries of its own.
      opposite.addCounts(tables[0].lookups[1], 1, batch.nulls, weight);
    }
    for (const { lookups } of tables)
      scores.addCounts(lookups[0], directions.length, scores.rows, weight);
  }
}

/** EM for word alignment in float64. The kernels are tested against it. */
export class CpuTrainer implements Trainer {
  private constructor(
    readonly words: WordPairs,
    private readonly batches: readonly PairBatch[],
    private readonly tables: { words: CountedTable; positions?: CountedTable },
    private readonly task: Task,
  ) {}

  static async start({ text, positions }: TrainingSetup, task: Task): Promise<CpuTrainer> {
    const [whole] = inBatches(text, Infinity);
    const words = await indexWords(whole, task);
    const tables = {
      words: new CountedTable(words, columnsOf(text, words)),
      positions: positions && new CountedTable(positions),
    };
    return new CpuTrainer(words, inBatches(text, CELLS_PER_TURN), tables, task);
  }

  async update(update: EmUpdate): Promise<AlignmentStatistics[]> {
    const { words, positions } = this.tables;
    const tables = update.usePositions && positions ? [words, positions] : [words];
    const statistics = update.priors.map(zeroStatistics);
    for (const batch of this.batches) {
      await this.task.checkpoint();
      eStep(batch, tables, update, statistics);
    }
    for (const table of tables)
      await table.normalize(update.alpha, emptyColumns(this.batches[0]), this.task);
    return statistics;
  }

  async probabilities(table: 'words' | 'positions'): Promise<Float32Array[]> {
    return this.tables[table]?.probabilities() ?? [];
  }

  release(): void {}
}
