import type { Task } from '../../../core/task.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { sumsOf } from '../../../gpu/runtime/reduction.js';
import { Store } from '../../../gpu/runtime/store.js';
import { multiply } from '../../../kernels/portable/alignment/compiled.js';
import { emptyColumns } from '../corpus/bitext.js';
import { columnsOf, type WordPairs } from '../corpus/word-pairs.js';
import { addStatistics, zeroStatistics } from '../models/jumps.js';
import type { AlignmentStatistics, EmUpdate, Trainer, TrainingSetup } from '../models/types.js';
import { batchesOn, DeviceBatch } from './batch.js';
import { DeviceTable } from './table.js';
import { uploadPositionIndex, uploadWordIndex } from './table-index.js';

/** Runs EM on a GPU. The tables stay there, and only a few sums come back from an update. */
export class GpuTrainer implements Trainer {
  private constructor(
    readonly words: WordPairs,
    private readonly device: Device,
    private readonly batches: readonly DeviceBatch[],
    private readonly tables: { words: DeviceTable; positions?: DeviceTable },
    private readonly skipped: number,
    private readonly task: Task,
    readonly release: () => void,
  ) {}

  static async start(
    device: Device,
    { text, positions, isHmm, known }: TrainingSetup,
    task: Task,
  ): Promise<GpuTrainer> {
    const store = new Store(device, task);
    const release = (): void => store.release();
    try {
      const batches = batchesOn(device, text, isHmm);
      const shapes: DeviceBatch[] = [];
      for (const batch of batches) shapes.push(await DeviceBatch.upload(store, batch, isHmm));
      const words = await uploadWordIndex(device, store, batches, shapes, task, known);
      const wordTable = await DeviceTable.upload(store, words, columnsOf(text, words));
      const index = positions && (await uploadPositionIndex(store, positions, batches, task));
      const positionTable = index && (await DeviceTable.upload(store, index));
      const tables = { words: wordTable, positions: positionTable };
      return new GpuTrainer(words, device, shapes, tables, emptyColumns(text), task, release);
    } catch (error) {
      release();
      throw error;
    }
  }

  async update(update: EmUpdate): Promise<AlignmentStatistics[]> {
    const { words, positions } = this.tables;
    const tables = update.usePositions && positions ? [words, positions] : [words];
    const statistics = update.priors.map(zeroStatistics);
    for (let k = 0; k < this.batches.length; k++) {
      await this.task.checkpoint();
      const sums = await this.device.turn((gpu) =>
        gpu.readOut(sumsOf(gpu, this.launchEStep(gpu, k, tables, update))),
      );
      statistics.forEach((direction, at) =>
        addStatistics(direction, sums[at], sums[statistics.length + at]),
      );
    }
    if (update.estimate) {
      const [counts] = await this.device.turn((gpu) => gpu.read(words.lastCounts()));
      await words.write(await update.estimate(counts));
      return statistics;
    }
    await this.device.turn((gpu) => {
      for (const table of tables) table.launchNormalize(gpu, update.alpha, this.skipped);
      return gpu.read(...words.values(1));
    });
    return statistics;
  }

  async probabilities(table: 'words' | 'positions'): Promise<Float32Array[]> {
    const read: Float32Array[] = [];
    // The directions are read one at a time, since together they may not fit in one buffer.
    for (const values of this.tables[table]?.values() ?? [])
      read.push(...(await this.device.turn((gpu) => gpu.read(values))));
    return read;
  }

  async write(table: 'words' | 'positions', probabilities: readonly Float32Array[]): Promise<void> {
    await this.tables[table]?.write(probabilities);
  }

  setPrior(counts: Float32Array): Promise<void> {
    return this.tables.words.setPrior(counts);
  }

  /**
   * The E-step adds a batch's posteriors to the counts. It returns each direction's statistics,
   * followed for the HMM by each direction's jumps.
   */
  private launchEStep(
    gpu: Commands,
    k: number,
    tables: readonly DeviceTable[],
    { priors }: EmUpdate,
  ): Tensor[] {
    const batch = this.batches[k];
    const pairOfCell = batch.launchPairOfCell(gpu);
    const directions = priors.map((prior, direction) => {
      const [words, places] = tables.map((table) => table.launchLookup(gpu, k, direction));
      const scores = places ? gpu.launch(multiply, words.shape, {}, words, places) : words;
      return batch.launchCandidates(gpu, direction, pairOfCell, scores, prior);
    });
    const posteriors = batch.launchPosteriors(gpu, pairOfCell, directions);
    for (const table of tables) table.launchCount(gpu, k, posteriors);
    const results = directions.map((candidates) => batch.launchStatistics(gpu, candidates));
    for (const { hmm, sums } of directions) if (hmm) results.push(hmm.launchJumps(sums));
    return results;
  }
}
