import type { CellIndex, WordPairs } from '../../core/alignment.js';
import { largest } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import type { Batch } from '../../data/corpus.js';
import { indexWords } from '../../data/word-index.js';
import { mergeWordPairs } from '../../data/word-pairs.js';
import type { Tensor } from '../../gpu/driver.js';
import type { Store } from '../../gpu/store.js';
import { pagesFor, uploadPlaces } from './pages.js';
import { CellSorter, type SortedCells } from './sorted-cells.js';

export type DeviceCells = Record<keyof SortedCells, Tensor>;

/** A table's rows, and on the device each batch's way into it. */
export interface DeviceIndex {
  readonly rowStarts: Int32Array;
  readonly batches: readonly DeviceCells[];
}

const mostCells = (batches: readonly Batch[]): number => largest(batches.map(({ cells }) => cells));

async function uploadCells(
  store: Store,
  { localOf, order, starts }: Omit<SortedCells, 'entries'>,
): Promise<Omit<DeviceCells, 'entries'>> {
  return {
    localOf: await store.copy(localOf, pagesFor(localOf.length)),
    order: await store.copy(order, pagesFor(order.length)),
    starts: await uploadPlaces(store, starts),
  };
}

/** Each batch numbers its own word pairs, so the host never holds the cells of more than one. */
export async function uploadWordIndex(
  store: Store,
  batches: readonly Batch[],
  task: Task,
): Promise<DeviceIndex & WordPairs> {
  const [entryOf, order, starts] = [0, 0, 1].map(
    (more) => new Int32Array(mostCells(batches) + more),
  );
  const parts: WordPairs[] = [];
  const sorted: Omit<DeviceCells, 'entries'>[] = [];
  for (const batch of batches) {
    const part = await indexWords(batch, task, { entryOf, order, starts });
    parts.push(part);
    sorted.push(
      await uploadCells(store, {
        localOf: entryOf.subarray(0, batch.cells),
        order: order.subarray(0, batch.cells),
        starts: starts.subarray(0, part.columnOf.length + 1),
      }),
    );
  }
  const { words, entries } = await mergeWordPairs(
    parts,
    batches[0].generated.words.length + 1,
    task,
  );
  const uploaded: DeviceCells[] = [];
  for (const cells of sorted)
    uploaded.push({ ...cells, entries: await uploadPlaces(store, entries[uploaded.length]) });
  return { ...words, batches: uploaded };
}

export async function uploadPositionIndex(
  store: Store,
  { entryOf, rowStarts }: CellIndex,
  batches: readonly Batch[],
  task: Task,
): Promise<DeviceIndex> {
  const sorter = new CellSorter(rowStarts[rowStarts.length - 1], mostCells(batches));
  const uploaded: DeviceCells[] = [];
  for (const { firstCell, cells } of batches) {
    const sorted = await sorter.sort(entryOf.subarray(firstCell, firstCell + cells), task);
    uploaded.push({
      ...(await uploadCells(store, sorted)),
      entries: await uploadPlaces(store, sorted.entries),
    });
  }
  return { rowStarts, batches: uploaded };
}
