import { BackendError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { BackendName } from '../core/types.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Device } from '../gpu/runtime/device.js';
import { uploadRows } from '../gpu/runtime/device-rows.js';
import { uploadWeights } from '../gpu/runtime/device-weights.js';
import { computesCorrectly } from '../gpu/runtime/soundness.js';
import { withStore } from '../gpu/runtime/store.js';
import { Tiling } from '../gpu/runtime/tiling.js';
import type { Backend, Resident } from './backend.js';

export class GpuBackend implements Backend {
  readonly available = true;
  readonly name: BackendName;
  readonly device: string;
  readonly hardware: boolean;
  private sound?: Promise<boolean>;

  constructor(readonly gpu: Device) {
    this.name = gpu.name;
    this.device = gpu.driver.description;
    this.hardware = gpu.driver.hardware;
  }

  get lost(): boolean {
    return this.gpu.driver.lost;
  }

  hold(): () => void {
    return this.gpu.hold();
  }

  /** Whether the device passed the known-answer check, which runs once. */
  isSound(): Promise<boolean> {
    this.sound ??= computesCorrectly(this.gpu).catch((error: unknown) => {
      // A device that was only out of memory gets another chance.
      this.sound = undefined;
      throw error;
    });
    return this.sound;
  }

  async load(grid: Grid, frame: Frame, uploading: Task): Promise<Resident> {
    if (frame.farColumn !== undefined) {
      throw new BackendError(
        `Column ${frame.farColumn} (counted from 0) has values so far out that float32, in which ` +
          `${this.name} computes, cannot tell the other rows apart. Use the 'auto' or 'cpu' back ` +
          'end, or fit without the far rows.',
      );
    }
    const { gpu } = this;
    const rows = await uploadRows(gpu, grid, frame, uploading);
    // Freeing scratch memory after each fit of an upload would cost more than a short fit does.
    const release = gpu.hold();
    return {
      frame,
      weighted: (weights, task, work) =>
        withStore(gpu, task, async (store) => {
          const uploaded = await uploadWeights(store, weights, rows.tileRows);
          const tiling = new Tiling(gpu, weights.length, rows, uploaded);
          return work({
            each: (pass, job, visit) =>
              tiling.each(pass.cost(job), task, (tile) => pass.gpu(tile, job), visit),
            whole: tiling.whole,
          });
        }),
      dispose(): void {
        rows.dispose();
        release();
      },
    };
  }
}
