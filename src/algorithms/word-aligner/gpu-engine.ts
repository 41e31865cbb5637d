import type { Decoded, Engine, Evidence, Trainer, Update } from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { inBatches } from '../../data/corpus.js';
import { reshape } from '../../gpu/commands.js';
import type { Device } from '../../gpu/device.js';
import type { Tensor } from '../../gpu/driver.js';
import { readSums } from '../../gpu/reduction.js';
import { withStore } from '../../gpu/store.js';
import { gather } from '../../kernels/alignment/compiled.js';
import { DeviceBatch } from './device-batch.js';
import { DeviceTable } from './device-table.js';
import { pagesFor } from './pages.js';

/** Float32 then holds each cell's number exactly, and the sum of two. */
const MOST_BATCH_CELLS = 2 ** 23;

class GpuTrainer implements Trainer {
  constructor(
    private readonly device: Device,
    private readonly batches: readonly DeviceBatch[],
    private readonly held: readonly DeviceTable[],
    private readonly task: Task,
  ) {}

  async update(update: Update): Promise<Evidence> {
    const tables = this.held.slice(0, update.tables);
    const evidence = { logLikelihood: 0, slope: 0, curvature: 0 };
    for (let k = 0; k < this.batches.length; k++) {
      await this.task.checkpoint();
      const batch = this.batches[k];
      const [[logLikelihood, slope, curvature]] = await this.device.turn((gpu) => {
        const factors = tables.map((table) => table.launchLookup(gpu, k));
        const candidates = batch.launchCandidates(gpu, factors, update.diagonal);
        const posteriors = batch.launchPosteriors(gpu, candidates);
        for (const table of tables) table.launchCount(gpu, k, posteriors);
        return readSums(gpu, [batch.launchEvidence(gpu, candidates)]);
      });
      evidence.logLikelihood += logLikelihood;
      evidence.slope += slope;
      evidence.curvature += curvature;
    }
    await this.device.turn((gpu) => {
      for (const table of tables) table.launchNormalize(gpu, update.alpha);
      return gpu.read(tables[0].values(1));
    });
    return evidence;
  }

  async tables(): Promise<Float32Array[]> {
    return this.device.turn((gpu) => gpu.read(...this.held.map((table) => table.values())));
  }
}

function unpack(lanes: Float32Array): Decoded {
  const links = new Int32Array(lanes.length / 4);
  const logSums = new Float64Array(links.length);
  for (let token = 0; token < links.length; token++) {
    links[token] = lanes[4 * token];
    logSums[token] = Math.log(lanes[4 * token + 1]);
  }
  return { links, logSums };
}

export function gpuEngine(device: Device, task: Task): Engine {
  const batchCells = Math.min(device.tile.floats, MOST_BATCH_CELLS);
  return {
    batchCells,
    train: (direction, indices, work) =>
      withStore(device, task, async (store) => {
        const batches = inBatches(direction, batchCells);
        const shapes: DeviceBatch[] = [];
        const tables: DeviceTable[] = [];
        for (const batch of batches) shapes.push(await DeviceBatch.upload(store, batch));
        for (const index of indices)
          tables.push(await DeviceTable.upload(store, index, batches, task));
        return work(new GpuTrainer(device, shapes, tables, task));
      }),
    decode: (bitext, tables, diagonal) =>
      withStore(device, task, async (store) => {
        const batch = await DeviceBatch.upload(store, bitext);
        const shape = pagesFor(batch.cells);
        const lookups: [Tensor, Tensor][] = [];
        for (const { values, entryOf } of tables) {
          lookups.push([
            await store.copy(values, [values.length]),
            await store.copy(entryOf, shape),
          ]);
        }
        const [lanes] = await device.turn((gpu) => {
          const factors = lookups.map((lookup) => gpu.launch(gather, shape, {}, ...lookup));
          const best = batch.launchBestLinks(gpu, batch.launchCandidates(gpu, factors, diagonal));
          return gpu.read(reshape(best, [batch.tokens, 4]));
        });
        return unpack(lanes);
      }),
  };
}
