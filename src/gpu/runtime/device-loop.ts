import { range } from '../../core/arrays.js';
import type { Cost } from '../../core/jobs.js';
import type { Task } from '../../core/task.js';
import type { Device } from './device.js';
import { MOST_WORKGROUPS, type Tensor } from './driver.js';
import { partOf } from './extents.js';
import { Store } from './store.js';
import type { Tile } from './tile.js';
import type { TunedRows } from './tiling.js';

/** An iteration that runs wholly on a device: a pass over all tiles, and then the update. */
export interface DeviceIteration {
  readonly cost: Cost;
  readonly parameters: Float32Array<ArrayBuffer>;
  readonly clusters: number;
  /** The floats that the update writes to its journal each time. */
  readonly pageSize: number;
  /** Whether it multiplies split half floats. */
  readonly isSplit: boolean;
  record(tiles: readonly Tile[], tensors: LoopTensors, pages: number): void;
}

/** What lasts from one iteration to the next. `kernels/wgsl/updates/journal.ts` describes them. */
export type LoopTensors = Readonly<Record<'parameters' | 'journal' | 'reports' | 'clocks', Tensor>>;

/** What one iteration left. */
export interface JournalEntry {
  readonly report: Float32Array;
  /** Its page of the journal. A large one stays on the device, and is gone some iterations later. */
  page(): Promise<Float32Array | undefined>;
}

const MOST_PAGES = 64;
const JOURNAL_FLOATS = 2 ** 25;

/** A fit may still want the pages of this many iterations before the newest that it has seen. */
const KEPT_PAGES = 5;

/** Pages up to this size come back with the reports, since that costs less than a round trip. */
const SMALL_PAGE = 2 ** 13;

/** An iteration may take this many submissions. Past that, the host adds up its sums in float64. */
const MOST_SUBMISSIONS = 32;

/** Large pages are as few as will do, and must all fit in one buffer. */
export function pagesFor({ pageSize }: DeviceIteration, { tile }: Device): number {
  const usual = Math.min(Math.floor(JOURNAL_FLOATS / pageSize), MOST_PAGES);
  const fitting = Math.floor((tile.stored ?? 0) / pageSize);
  return Math.max(usual, Math.min(fitting, KEPT_PAGES + 1));
}

function submissionsOf({ cost }: DeviceIteration, { target }: TunedRows): number {
  return (cost.work * target.rows) / target.traits.work;
}

/** Iterations on a device, several to one read-back. */
export class DeviceLoop {
  private done = 0;
  private isReleased = false;

  private constructor(
    private readonly rows: TunedRows,
    private readonly iteration: DeviceIteration,
    private readonly store: Store,
    private readonly tensors: LoopTensors,
    private readonly pages: number,
  ) {}

  /** Undefined if one iteration is too long, or its journal too large. */
  static async start(
    rows: TunedRows,
    iteration: DeviceIteration,
    task: Task,
  ): Promise<DeviceLoop | undefined> {
    const { parameters, clusters, pageSize } = iteration;
    const pages = pagesFor(iteration, rows.device);
    if (pages <= KEPT_PAGES || submissionsOf(iteration, rows) > MOST_SUBMISSIONS) return undefined;
    // An update takes a workgroup for each cluster.
    if (clusters > MOST_WORKGROUPS) return undefined;
    const store = new Store(rows.device, task);
    try {
      const tensors = {
        parameters: await store.copy(parameters, [parameters.length]),
        clocks: await store.copy(new Float32Array(clusters), [clusters]),
        journal: await store.allocate([pages, pageSize]),
        reports: await store.allocate([pages, 4 * (clusters + 1)]),
      };
      return new DeviceLoop(rows, iteration, store, tensors, pages);
    } catch (error) {
      store.release();
      throw error;
    }
  }

  /** Runs up to `wanted` more iterations. Their results do not depend on how many run at once. */
  async advance(wanted: number): Promise<JournalEntry[]> {
    const { rows, iteration, tensors, pages, done } = this;
    const first = done % pages;
    // Only one submission can be repeated.
    const most = submissionsOf(iteration, rows) > 1 ? 1 : pages - KEPT_PAGES;
    const amount = Math.min(wanted, pages - first, most);
    const isSmall = iteration.pageSize <= SMALL_PAGE;
    const wantedTensors = isSmall ? [tensors.reports, tensors.journal] : [tensors.reports];
    const [reports, journal] = await rows.device.turn((gpu) => {
      gpu.repeats = amount;
      iteration.record(
        rows.spans(iteration.cost).map((span) => rows.tile(gpu, span)),
        tensors,
        pages,
      );
      return gpu.read(...wantedTensors.map((tensor) => linesOf(tensor, first, amount)));
    }, this.store.task);
    this.done += amount;
    rows.device.iterations += amount;
    const lineOf = (values: Float32Array, i: number): Float32Array =>
      values.subarray((i * values.length) / amount, ((i + 1) * values.length) / amount);
    return range(amount).map((i) => ({
      report: lineOf(reports, i),
      page: async () => (isSmall ? lineOf(journal, i) : this.readPage(done + i)),
    }));
  }

  release(): void {
    this.isReleased = true;
    this.store.release();
  }

  private readPage(number: number): Promise<Float32Array | undefined> {
    return this.rows.device.turn(async (gpu) => {
      if (this.isReleased || number + this.pages < this.done) return undefined;
      const [page] = await gpu.read(linesOf(this.tensors.journal, number % this.pages, 1));
      return page;
    });
  }
}

function linesOf(tensor: Tensor, first: number, amount: number): Tensor {
  const [, length] = tensor.shape;
  return partOf(tensor, first * length, [amount, length]);
}
