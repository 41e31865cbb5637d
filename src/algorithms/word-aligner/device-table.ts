import { type CellIndex, LEAST_PROBABILITY } from '../../core/alignment.js';
import { largest } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import type { Batch } from '../../data/corpus.js';
import { type Commands, reshape } from '../../gpu/commands.js';
import type { Tensor } from '../../gpu/driver.js';
import type { Store } from '../../gpu/store.js';
import {
  addCounts,
  gather,
  gatherPaged,
  normalizeCounts,
} from '../../kernels/alignment/compiled.js';
import { launchSearch, launchSegmentSums, PAGE, pagesFor, uploadPlaces } from './pages.js';
import { CellSorter, type SortedCells } from './sorted-cells.js';

type DeviceCells = Record<keyof SortedCells, Tensor>;

/** A table of probabilities that stays on a device, with each batch's way into it. */
export class DeviceTable {
  private constructor(
    private readonly size: number,
    private readonly rowStarts: Tensor,
    private readonly probabilities: Tensor,
    /** A kernel cannot write what it reads, so batches add from one of these into the other. */
    private readonly counts: Tensor[],
    private readonly batches: readonly DeviceCells[],
  ) {}

  static async upload(
    store: Store,
    { entryOf, rowStarts }: CellIndex,
    batches: readonly Batch[],
    task: Task,
  ): Promise<DeviceTable> {
    const size = rowStarts[rowStarts.length - 1];
    const shape = pagesFor(size);
    const probabilities = await store.upload(shape, (piece) => piece.fill(1));
    const counts = [await store.allocate(shape), await store.allocate(shape)];
    const sorter = new CellSorter(size, largest(batches.map(({ cells }) => cells)));
    const uploaded: DeviceCells[] = [];
    for (const { firstCell, cells } of batches) {
      const sorted = await sorter.sort(entryOf.subarray(firstCell, firstCell + cells), task);
      uploaded.push({
        entries: await uploadPlaces(store, sorted.entries),
        localOf: await store.copy(sorted.localOf, pagesFor(cells)),
        order: await store.copy(sorted.order, pagesFor(cells)),
        starts: await uploadPlaces(store, sorted.starts),
      });
    }
    return new DeviceTable(
      size,
      await uploadPlaces(store, rowStarts),
      probabilities,
      counts,
      uploaded,
    );
  }

  /** Each cell's probability. */
  launchLookup(gpu: Commands, batch: number): Tensor {
    const { entries, localOf } = this.batches[batch];
    const [used] = entries.shape;
    const local = gpu.launch(
      gatherPaged,
      pagesFor(used),
      { page: PAGE },
      this.probabilities,
      entries,
      used,
    );
    return gpu.launch(gather, localOf.shape, {}, local, localOf);
  }

  /** Adds the cells' posteriors to their entries' counts. Batch 0 starts them anew. */
  launchCount(gpu: Commands, batch: number, posteriors: Tensor): void {
    const { entries, order, starts } = this.batches[batch];
    const sorted = gpu.launch(gather, order.shape, {}, posteriors, order);
    const sums = launchSegmentSums(gpu, sorted, starts);
    const found = launchSearch(gpu, entries, entries.shape[0], this.size);
    const [after, before] = this.counts.reverse();
    gpu.launchInto(after, addCounts, {}, before, batch > 0 ? 1 : 0, sums, entries, found);
  }

  /** The M-step. */
  launchNormalize(gpu: Commands, alpha: number): void {
    const { probabilities, rowStarts } = this;
    const [counts] = this.counts;
    const totals = launchSegmentSums(gpu, counts, rowStarts);
    const rowOf = launchSearch(gpu, rowStarts, rowStarts.shape[0] - 1, this.size);
    gpu.launchInto(
      probabilities,
      normalizeCounts,
      { page: PAGE },
      counts,
      totals,
      rowStarts,
      rowOf,
      alpha,
      LEAST_PROBABILITY,
    );
  }

  /** The probabilities without their padding, or only the first few. */
  values(count: number = this.size): Tensor {
    return reshape(this.probabilities, [count]);
  }
}
