import { BackendError, messageOf } from '../core/errors.js';
import { LEAST_SCREENED_COLUMNS } from '../core/kernel.js';
import type { Task } from '../core/task.js';
import type { BackendName } from '../core/types.js';
import type { WeightedValues } from '../cpu/blocks.js';
import { type Frame, frameAround } from '../data/frame.js';
import type { Summary } from '../data/table.js';
import type { GpuName } from '../gpu/platform.js';
import { Device } from '../gpu/runtime/device.js';
import { type DeviceRows, uploadRows } from '../gpu/runtime/device-rows.js';
import { type DeviceWeights, uploadWeights } from '../gpu/runtime/device-weights.js';
import type { Driver } from '../gpu/runtime/driver.js';
import { compileAhead, type Foreseen } from '../gpu/runtime/foresight.js';
import type { Readout } from '../gpu/runtime/readout.js';
import { computesCorrectly, tensorCoresWork } from '../gpu/runtime/soundness.js';
import { Store } from '../gpu/runtime/store.js';
import { Tiling, type TunedRows, type WholeTile } from '../gpu/runtime/tiling.js';
import type { Backend, Foresight, Resident } from './backend.js';
import type { Pass, Visit } from './pass.js';
import { runTuned } from './tuned-run.js';

/** Fewer values than this do not repay checking the tensor cores, nor compiling for them. */
const WORTH_TENSOR_CORES = 2 ** 22;

export class GpuBackend implements Backend {
  readonly available = true;
  readonly float32 = true;
  readonly name: BackendName;
  readonly device: string;
  readonly hardware: boolean;
  private sound?: Promise<boolean>;
  private tensorCheck?: Promise<void>;

  constructor(readonly gpu: Device) {
    this.name = gpu.name;
    this.device = gpu.driver.description;
    this.hardware = gpu.driver.hardware;
  }

  static of(name: GpuName, driver: Driver): GpuBackend {
    return new GpuBackend(new Device(name, driver));
  }

  get lost(): boolean {
    return this.gpu.driver.lost;
  }

  /** The known-answer check runs once. A device that was only out of memory gets another chance. */
  async fault(): Promise<string | undefined> {
    try {
      this.sound ??= computesCorrectly(this.gpu);
      if (await this.sound) return undefined;
      return `${this.device} gets a known answer wrong on ${this.name}. Update its driver.`;
    } catch (error) {
      this.sound = undefined;
      return messageOf(error);
    }
  }

  async foresee(summary: Summary, foresight: Foresight): Promise<void> {
    await this.checkTensorCores(summary);
    const { traits, iterations } = this.gpu;
    // A software renderer compiles on the cores that are checking the rows.
    if (!traits?.hardware) return;
    const target = {
      traits,
      frame: frameAround(summary),
      rows: summary.rows,
      weightUnit: 1,
      iterations,
      maySplit: this.gpu.driver.traits?.tensorCores,
    };
    const foreseen = foresight(target);
    await compileAhead(this.gpu, target, foreseen.filter(Boolean) as Foreseen[]);
  }

  private checkTensorCores({
    rows,
    columns,
  }: Pick<Summary, 'rows' | 'columns'>): Promise<void> | undefined {
    const { gpu } = this;
    const offered = gpu.driver.traits;
    const mayRepay = columns >= LEAST_SCREENED_COLUMNS && rows * columns >= WORTH_TENSOR_CORES;
    if (!offered?.tensorCores || !mayRepay) return undefined;
    this.tensorCheck ??= tensorCoresWork(gpu).then((tensorCores) => {
      gpu.traits = { ...offered, tensorCores };
    });
    return this.tensorCheck;
  }

  async load(
    { columns, values, rowScales, weights }: WeightedValues,
    frame: Frame,
    task: Task,
  ): Promise<Resident> {
    if (frame.farColumn !== undefined) {
      throw new BackendError(
        `Column ${frame.farColumn} (counted from 0) has values so far out that float32, in which ` +
          `${this.name} computes, cannot tell the other rows apart. Use the 'auto' or 'cpu' back ` +
          'end, or fit without the far rows.',
      );
    }
    const grid = { rows: weights.length, columns, values, rowScales };
    const store = new Store(this.gpu, task);
    return releasedOnFailure(store, async () => {
      await this.checkTensorCores(grid);
      const rows = await uploadRows(store, grid, frame);
      return new GpuResident(store, rows, await uploadWeights(store, weights, rows.tileRows));
    });
  }
}

/** Rows and weights on a GPU. It owns what is in `store`. */
class GpuResident implements Resident {
  private readonly tiling: Tiling;

  constructor(
    private readonly store: Store,
    private readonly rows: DeviceRows,
    weights: DeviceWeights,
  ) {
    this.tiling = new Tiling(store.device, rows, weights);
  }

  get whole(): WholeTile | undefined {
    return this.tiling.whole;
  }

  get tuned(): TunedRows | undefined {
    return this.tiling.tuned;
  }

  /** For each tile, the pass records its kernels. They are then submitted, and their result is read. */
  async run<Job, Result>(
    pass: Pass<Job, Result>,
    job: Job,
    task: Task,
    visit: Visit<Result>,
  ): Promise<void> {
    const { tiling, store } = this;
    const { tuned } = tiling;
    const shaders = tuned && pass.wgsl?.(job, tuned.target);
    if (shaders) return runTuned(tuned, shaders, task, visit);
    for (const span of tiling.spans(pass.cost(job, this.rows.frame.origin.length))) {
      await task.checkpoint();
      const result = await store.device.turn((gpu) =>
        gpu.readOut(pass.portable?.(tiling.tile(gpu, span), job) as Readout<Result>),
      );
      visit(result, span.first);
    }
  }

  reweighted(weights: Float64Array, task: Task): Promise<Resident> {
    const { rows } = this;
    const store = new Store(this.store.device, task);
    return releasedOnFailure(
      store,
      async () => new GpuResident(store, rows, await uploadWeights(store, weights, rows.tileRows)),
    );
  }

  release(): void {
    this.store.release();
  }
}

async function releasedOnFailure(store: Store, fill: () => Promise<Resident>): Promise<Resident> {
  try {
    return await fill();
  } catch (error) {
    store.release();
    throw error;
  }
}
