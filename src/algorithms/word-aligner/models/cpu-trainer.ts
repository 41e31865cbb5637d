import type { Task } from '../../../core/task.js';
import { emptyColumns, inBatches, type PairBatch } from '../corpus/bitext.js';
import { indexWords } from '../corpus/word-index.js';
import { columnsOf, mergeWordPairs, type WordPairs } from '../corpus/word-pairs.js';
import type { AlignerThreads } from '../threads/types.js';
import { CountedTable } from './counted-table.js';
import { eStep, type Lookups } from './e-step.js';
import { addStatistics, zeroStatistics } from './jumps.js';
import type { AlignmentStatistics, EmUpdate, Trainer, TrainingSetup } from './types.js';

const CELLS_PER_TURN = 2 ** 19;

/** EM for word alignment in float64. The kernels are tested against it. */
export class CpuTrainer implements Trainer {
  private constructor(
    readonly words: WordPairs,
    private readonly batches: readonly PairBatch[],
    private readonly tables: { words: CountedTable; positions?: CountedTable },
    private readonly task: Task,
    private readonly threads?: AlignerThreads,
  ) {}

  static async start(
    { text, positions, known }: TrainingSetup,
    task: Task,
    threads?: AlignerThreads,
  ): Promise<CpuTrainer> {
    const allocate = threads?.allocate ?? ((bytes: number): ArrayBuffer => new ArrayBuffer(bytes));
    const [whole] = inBatches(text, Infinity);
    const cellIndex = (): Int32Array => new Int32Array(allocate(4 * whole.cells));
    let words = await indexWords(whole, task, cellIndex());
    if (known) {
      const merged = await mergeWordPairs([words, known], text.generated.words.length + 1, task);
      const [{ entryOf }, [entries]] = [words, merged.entries];
      for (let cell = 0; cell < entryOf.length; cell++) entryOf[cell] = entries[entryOf[cell]];
      words = { ...merged.words, entryOf };
    }
    const places = positions && threads ? { ...positions, entryOf: cellIndex() } : positions;
    if (positions && threads) places?.entryOf.set(positions.entryOf);
    const tables = {
      words: new CountedTable(words, allocate, columnsOf(text, words)),
      positions: places && new CountedTable(places, allocate),
    };
    const batches = inBatches(threads?.share(text) ?? text, CELLS_PER_TURN);
    return new CpuTrainer(words, batches, tables, task, threads);
  }

  async update(update: EmUpdate): Promise<AlignmentStatistics[]> {
    const { words, positions } = this.tables;
    const tables = update.usePositions && positions ? [words, positions] : [words];
    const statistics = update.priors.map(zeroStatistics);
    const lookups = tables.map((table) => table.lookups);
    for (const part of await this.eSteps(lookups, update)) {
      statistics.forEach((sums, direction) => {
        const { logLikelihood, slope, curvature, jumps } = part[direction];
        addStatistics(sums, [logLikelihood, slope, curvature], jumps);
      });
    }
    if (update.estimate) words.write(await update.estimate(words.takeCounts()));
    else {
      for (const table of tables)
        await table.normalize(update.alpha, emptyColumns(this.batches[0]), this.task);
    }
    return statistics;
  }

  async probabilities(table: 'words' | 'positions'): Promise<Float32Array[]> {
    return this.tables[table]?.probabilities() ?? [];
  }

  async write(table: 'words' | 'positions', probabilities: readonly Float32Array[]): Promise<void> {
    this.tables[table]?.write(probabilities);
  }

  async setPrior(counts: Float32Array): Promise<void> {
    this.tables.words.setPrior(counts);
  }

  release(): void {}

  private async eSteps(tables: Lookups, { priors }: EmUpdate): Promise<AlignmentStatistics[][]> {
    const { batches, task, threads } = this;
    if (threads?.pays(priors)) return threads.eSteps(batches, tables, priors, task);
    const parts: AlignmentStatistics[][] = [];
    for (const batch of batches) {
      await task.checkpoint();
      parts.push(eStep(batch, tables, priors));
    }
    return parts;
  }
}
