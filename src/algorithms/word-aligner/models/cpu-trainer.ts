import type { Task } from '../../../core/task.js';
import { type Batch, inBatches } from '../corpus/corpus.js';
import { indexWords } from '../corpus/word-index.js';
import { CountedTable } from './counted-table.js';
import { noEvidence } from './jumps.js';
import { PairScores } from './pair-scores.js';
import {
  type Course,
  type Evidence,
  emptyColumns,
  lengthOf,
  type Trainer,
  type Update,
  type WordPairs,
} from './types.js';

const CELLS_PER_TURN = 2 ** 19;

function expect(
  batch: Batch,
  tables: readonly CountedTable[],
  { priors }: Update,
  evidence: readonly Evidence[],
): void {
  const ways = priors.map((prior, way) => {
    const lookups = tables.map((table) => table.lookups[way]);
    return new PairScores(batch, way, lookups, prior);
  });
  const [scores, opposite] = ways;
  for (let pair = 0; pair < batch.pairs; pair++) {
    if (lengthOf(batch.generated, pair) === 0) continue;
    const weight = batch.weights[pair];
    ways.forEach((each, way) => {
      each.load(pair, batch.firstCell + batch.cellStarts[pair]);
      each.addEvidence(evidence[way], weight);
      each.normalize();
    });
    if (opposite) {
      scores.agreeWith(opposite);
      // Its links are counted below. Only its empty word has entries of its own.
      opposite.addCounts(tables[0].lookups[1], 1, batch.nulls, weight);
    }
    for (const { lookups } of tables)
      scores.addCounts(lookups[0], ways.length, scores.rows, weight);
  }
}

/** EM for word alignment in float64. The kernels are tested against it. */
export class CpuTrainer implements Trainer {
  private constructor(
    readonly words: WordPairs,
    private readonly batches: readonly Batch[],
    private readonly counted: readonly CountedTable[],
    private readonly task: Task,
  ) {}

  static async start({ direction, positions }: Course, task: Task): Promise<CpuTrainer> {
    const [whole] = inBatches(direction, Infinity);
    const words = await indexWords(whole, task);
    const columns = { count: direction.generated.words.length + 1, of: words.columnOf };
    const counted = [new CountedTable(words, direction.mutual ? columns : undefined)];
    if (positions) counted.push(new CountedTable(positions));
    return new CpuTrainer(words, inBatches(direction, CELLS_PER_TURN), counted, task);
  }

  async update(update: Update): Promise<Evidence[]> {
    const tables = this.counted.slice(0, update.tables);
    const evidence = update.priors.map(noEvidence);
    for (const batch of this.batches) {
      await this.task.checkpoint();
      expect(batch, tables, update, evidence);
    }
    for (const table of tables)
      await table.normalize(update.alpha, emptyColumns(this.batches[0]), this.task);
    return evidence;
  }

  async tables(): Promise<Float32Array[]> {
    return ([] as Float32Array[]).concat(...this.counted.map((table) => table.probabilities()));
  }
}
