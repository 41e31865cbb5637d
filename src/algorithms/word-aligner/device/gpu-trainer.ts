import type { Task } from '../../../core/task.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { readSums } from '../../../gpu/runtime/reduction.js';
import type { Store } from '../../../gpu/runtime/store.js';
import { multiply } from '../../../kernels/portable/alignment/compiled.js';
import { transposed } from '../corpus/word-pairs.js';
import { JUMPS, noEvidence } from '../models/jumps.js';
import {
  type Course,
  type Evidence,
  emptyColumns,
  type Trainer,
  type Update,
  type WordPairs,
} from '../models/types.js';
import { batchesOn, DeviceBatch } from './batch.js';
import { DeviceTable } from './table.js';
import { uploadPositionIndex, uploadWordIndex } from './table-index.js';

/** EM for word alignment as kernels. Only sums come back between updates. */
export class GpuTrainer implements Trainer {
  private constructor(
    readonly words: WordPairs,
    private readonly device: Device,
    private readonly batches: readonly DeviceBatch[],
    private readonly held: readonly DeviceTable[],
    private readonly skipped: number,
    private readonly task: Task,
  ) {}

  static async start(
    device: Device,
    store: Store,
    { direction, positions, isChained }: Course,
    task: Task,
  ): Promise<GpuTrainer> {
    const batches = batchesOn(device, direction, isChained);
    const shapes: DeviceBatch[] = [];
    for (const batch of batches) shapes.push(await DeviceBatch.upload(store, batch, isChained));
    const words = await uploadWordIndex(device, store, batches, shapes, task);
    const columns = direction.mutual
      ? transposed(words, direction.generated.words.length + 1)
      : undefined;
    const tables = [await DeviceTable.upload(store, words, columns)];
    if (positions)
      tables.push(
        await DeviceTable.upload(store, await uploadPositionIndex(store, positions, batches, task)),
      );
    return new GpuTrainer(words, device, shapes, tables, emptyColumns(direction), task);
  }

  async update(update: Update): Promise<Evidence[]> {
    const tables = this.held.slice(0, update.tables);
    const evidence = update.priors.map(noEvidence);
    for (let k = 0; k < this.batches.length; k++) {
      await this.task.checkpoint();
      const sums = await this.device.turn((gpu) =>
        readSums(gpu, this.launchExpectation(gpu, k, tables, update)),
      );
      evidence.forEach((way, at) => {
        const [logLikelihood, slope, curvature] = sums[at];
        way.logLikelihood += logLikelihood;
        way.slope += slope;
        way.curvature += curvature;
        sums[evidence.length + at]?.subarray(0, JUMPS).forEach((count, jump) => {
          way.jumps[jump] += count;
        });
      });
    }
    await this.device.turn((gpu) => {
      for (const table of tables) table.launchNormalize(gpu, update.alpha, this.skipped);
      return gpu.read(...tables[0].values(1));
    });
    return evidence;
  }

  async tables(): Promise<Float32Array[]> {
    const tables: Float32Array[] = [];
    // One at a time, since together they may not fit in one buffer.
    for (const table of this.held)
      for (const values of table.values())
        tables.push(...(await this.device.turn((gpu) => gpu.read(values))));
    return tables;
  }

  /** Adds a batch's counts. Returns each direction's evidence, and then for the HMM each one's jumps. */
  private launchExpectation(
    gpu: Commands,
    k: number,
    tables: readonly DeviceTable[],
    { priors }: Update,
  ): Tensor[] {
    const batch = this.batches[k];
    const pairOfCell = batch.launchPairOfCell(gpu);
    const ways = priors.map((prior, way) => {
      const [words, places] = tables.map((table) => table.launchLookup(gpu, k, way));
      const scores = places ? gpu.launch(multiply, words.shape, {}, words, places) : words;
      return batch.launchCandidates(gpu, way, pairOfCell, scores, prior);
    });
    const posteriors = batch.launchPosteriors(gpu, pairOfCell, ways);
    for (const table of tables) table.launchCount(gpu, k, posteriors);
    const results = ways.map((candidates) => batch.launchEvidence(gpu, candidates));
    for (const { chains, sums } of ways) if (chains) results.push(chains.launchJumps(sums));
    return results;
  }
}
