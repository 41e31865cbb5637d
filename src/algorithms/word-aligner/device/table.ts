import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { reshape } from '../../../gpu/runtime/extents.js';
import type { Store } from '../../../gpu/runtime/store.js';
import {
  addCounts,
  gather,
  gatherPaged,
  normalizeCounts,
} from '../../../kernels/portable/alignment/compiled.js';
import { countingSort } from '../corpus/counting-sort.js';
import type { TableColumns } from '../corpus/word-pairs.js';
import { LEAST_PROBABILITY } from '../models/types.js';
import { launchSearch, launchSegmentSums, PAGE, pagesFor, uploadPlaces } from './pages.js';
import type { DeviceCells, DeviceIndex } from './table-index.js';

function launchGather(gpu: Commands, values: Tensor, places: Tensor): Tensor {
  const [count] = places.shape;
  return gpu.launch(gatherPaged, pagesFor(count), { page: PAGE }, values, places, count);
}

/** A table of probabilities that stays on a device, with each batch's index into it. */
export class DeviceTable {
  private prior?: Tensor;

  private constructor(
    private readonly store: Store,
    private readonly size: number,
    private readonly rowStarts: Tensor,
    /** Each direction has its own probabilities. */
    private readonly probabilities: readonly Tensor[],
    /** A kernel cannot write what it reads, so batches add from one of these into the other. */
    private readonly counts: Tensor[],
    private readonly batches: readonly DeviceCells[],
    private readonly columns?: Record<'columnOf' | 'order' | 'starts', Tensor>,
  ) {}

  /**
   * With `columns`, the opposite direction shares the table, and its probabilities sum to 1 in each
   * column.
   */
  static async upload(
    store: Store,
    { rowStarts, batches }: DeviceIndex,
    columns?: TableColumns,
  ): Promise<DeviceTable> {
    const size = rowStarts[rowStarts.length - 1];
    const shape = pagesFor(size);
    const byColumn = columns && { ...columns, ...countingSort(columns.columnOf, columns.count) };
    const ones = (): Promise<Tensor> => store.upload(shape, (piece) => piece.fill(1));
    return new DeviceTable(
      store,
      size,
      await uploadPlaces(store, rowStarts),
      columns ? [await ones(), await ones()] : [await ones()],
      [await store.allocate(shape), await store.allocate(shape)],
      batches,
      byColumn && {
        columnOf: await store.copy(byColumn.columnOf, shape),
        order: await uploadPlaces(store, byColumn.order),
        starts: await uploadPlaces(store, byColumn.starts),
      },
    );
  }

  /** Each cell's probability. */
  launchLookup(gpu: Commands, batch: number, direction: number): Tensor {
    const { entries, localOf } = this.batches[batch];
    const local = launchGather(gpu, this.probabilities[direction], entries);
    return gpu.launch(gather, localOf.shape, {}, local, localOf);
  }

  /** Adds the cells' posteriors to their entries' counts. Batch 0 starts them anew, from the prior. */
  launchCount(gpu: Commands, batch: number, posteriors: Tensor): void {
    const { entries, order, starts } = this.batches[batch];
    const sorted = gpu.launch(gather, order.shape, {}, posteriors, order);
    const sums = launchSegmentSums(gpu, sorted, starts, 0);
    const found = launchSearch(gpu, entries, entries.shape[0], this.size);
    const [after, before] = this.counts.reverse();
    const start = batch > 0 ? before : this.prior;
    gpu.launchInto(after, addCounts, {}, start ?? before, start ? 1 : 0, sums, entries, found);
  }

  async setPrior(counts: Float32Array): Promise<void> {
    this.prior = await this.store.copy(counts, pagesFor(this.size));
  }

  async write(probabilities: readonly Float32Array[]): Promise<void> {
    for (let direction = 0; direction < probabilities.length; direction++) {
      const tensor = this.probabilities[direction];
      await this.store.copy(probabilities[direction], tensor.shape, tensor);
    }
  }

  /** The counts of the last E-step, without the padding. */
  lastCounts(): Tensor {
    return reshape(this.counts[0], [this.size]);
  }

  /** The M-step, as `CountedTable.normalize` describes it. */
  launchNormalize(gpu: Commands, alpha: number, skipped: number): void {
    const { rowStarts, columns } = this;
    const [counts] = this.counts;
    const normalize = (direction: number, sorted: Tensor, starts: Tensor, lineOf: Tensor): void => {
      const totals = launchSegmentSums(gpu, sorted, starts, skipped);
      const args = [counts, totals, starts, lineOf, alpha, LEAST_PROBABILITY] as const;
      gpu.launchInto(this.probabilities[direction], normalizeCounts, { page: PAGE }, ...args);
    };
    const rowOf = launchSearch(gpu, rowStarts, rowStarts.shape[0] - 1, this.size);
    normalize(0, counts, rowStarts, rowOf);
    if (columns)
      normalize(1, launchGather(gpu, counts, columns.order), columns.starts, columns.columnOf);
  }

  /** Returns the first `count` probabilities of each direction, without the padding. */
  values(count: number = this.size): Tensor[] {
    return this.probabilities.map((tensor) => reshape(tensor, [count]));
  }
}
