import { sortAhead } from '#aligner-threads';
import { largest } from '../../../core/arrays.js';
import type { Task } from '../../../core/task.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { reshape } from '../../../gpu/runtime/extents.js';
import { type Store, withStore } from '../../../gpu/runtime/store.js';
import type { PairBatch } from '../corpus/bitext.js';
import { countingSort } from '../corpus/counting-sort.js';
import { IntList } from '../corpus/int-list.js';
import type { CellIndex } from '../corpus/position-index.js';
import { sortCells } from '../corpus/word-index.js';
import { mergeWordPairs, type WordPairs } from '../corpus/word-pairs.js';
import type { DeviceBatch } from './batch.js';
import { pagesFor, uploadPlaces } from './pages.js';
import { launchLookUp, uploadText, uploadWords } from './words.js';

/**
 * Connects a batch's cells with a table's entries. A kernel can gather but not scatter, so to count
 * an entry it needs the list of that entry's cells.
 */
export interface DeviceCells {
  /** The table's entries that the batch uses, in ascending order. */
  readonly entries: Tensor;
  /** Each cell's place in `entries`. */
  readonly localOf: Tensor;
  /** The cells, sorted by their entries. */
  readonly order: Tensor;
  /** Where each entry's cells begin in `order`. */
  readonly starts: Tensor;
}

/** The rows of a table, and each batch's index into it on the device. */
export interface DeviceIndex {
  readonly rowStarts: Int32Array;
  readonly batches: readonly DeviceCells[];
}

/** Each batch numbers its own word pairs, so the host holds the cells of only a few. */
export async function uploadWordIndex(
  device: Device,
  store: Store,
  batches: readonly PairBatch[],
  shapes: readonly DeviceBatch[],
  task: Task,
  known?: WordPairs,
): Promise<DeviceIndex & WordPairs> {
  const next = sortAhead(batches, task);
  const most = largest(batches.map(({ cells }) => cells));
  const room = { order: new Int32Array(most), starts: new Int32Array(most + 1) };
  const parts: WordPairs[] = [];
  const sorted: Omit<DeviceCells, 'entries'>[] = [];
  await withStore(device, task, async (indexStore) => {
    // With each entry's own number as its value, looking a cell up gives its entry.
    for (let at = 0; at < most; at++) room.order[at] = at;
    const numbers = { values: await indexStore.copy(room.order, pagesFor(most)), missing: 0 };
    for (let k = 0; k < batches.length; k++) {
      const batch = batches[k];
      const [part, { order, starts }] = next
        ? await next()
        : [await sortCells(batch, room, task), room];
      const localOf = await store.allocate(pagesFor(batch.cells));
      await withStore(device, task, async (batchStore) => {
        const table = { ...(await uploadWords(batchStore, part)), ...numbers };
        const text = await uploadText(batchStore, batch);
        await device.turn((gpu) => {
          launchLookUp(gpu, localOf, table, text, shapes[k].launchPairOfCell(gpu));
          return gpu.read(reshape(localOf, [1]));
        });
      });
      parts.push(part);
      sorted.push({
        localOf,
        order: await store.copy(order.subarray(0, batch.cells), localOf.shape),
        starts: await uploadPlaces(store, starts.subarray(0, part.columnOf.length + 1)),
      });
    }
  });
  const columns = batches[0].generated.words.length + 1;
  const { words, entries } = await mergeWordPairs(parts.concat(known ?? []), columns, task);
  const uploaded: DeviceCells[] = [];
  for (const cells of sorted)
    uploaded.push({ ...cells, entries: await uploadPlaces(store, entries[uploaded.length]) });
  return { ...words, batches: uploaded };
}

export async function uploadPositionIndex(
  store: Store,
  { entryOf, rowStarts }: CellIndex,
  batches: readonly PairBatch[],
  task: Task,
): Promise<DeviceIndex> {
  const uploaded: DeviceCells[] = [];
  for (const { firstCell, cells } of batches) {
    await task.checkpoint();
    const keys = entryOf.subarray(firstCell, firstCell + cells);
    const { order, starts } = countingSort(keys, rowStarts[rowStarts.length - 1]);
    const entries = new IntList();
    const usedStarts = new IntList();
    const localOf = new Int32Array(cells);
    for (let entry = 0; entry < starts.length - 1; entry++) {
      if (starts[entry] === starts[entry + 1]) continue;
      for (let at = starts[entry]; at < starts[entry + 1]; at++)
        localOf[order[at]] = entries.length;
      entries.push(entry);
      usedStarts.push(starts[entry]);
    }
    usedStarts.push(cells);
    uploaded.push({
      localOf: await store.copy(localOf, pagesFor(cells)),
      order: await store.copy(order, pagesFor(cells)),
      starts: await uploadPlaces(store, usedStarts.toArray()),
      entries: await uploadPlaces(store, entries.toArray()),
    });
  }
  return { rowStarts, batches: uploaded };
}
