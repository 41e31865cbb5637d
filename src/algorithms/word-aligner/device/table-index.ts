import { largest } from '../../../core/arrays.js';
import type { Task } from '../../../core/task.js';
import { reshape } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { type Store, withStore } from '../../../gpu/runtime/store.js';
import type { Batch } from '../corpus/corpus.js';
import { sortCells } from '../corpus/word-index.js';
import { mergeWordPairs } from '../corpus/word-pairs.js';
import type { CellIndex, WordPairs } from '../models/types.js';
import type { DeviceBatch } from './batch.js';
import { pagesFor, uploadPlaces } from './pages.js';
import { CellSorter, type SortedCells } from './sorted-cells.js';
import { launchLookUp, uploadText, uploadWords } from './words.js';

export type DeviceCells = Record<keyof SortedCells, Tensor>;

/** A table's rows, and on the device each batch's way into it. */
export interface DeviceIndex {
  readonly rowStarts: Int32Array;
  readonly batches: readonly DeviceCells[];
}

const mostCells = (batches: readonly Batch[]): number => largest(batches.map(({ cells }) => cells));

/** Each batch numbers its own word pairs, so the host never holds the cells of more than one. */
export async function uploadWordIndex(
  device: Device,
  store: Store,
  batches: readonly Batch[],
  shapes: readonly DeviceBatch[],
  task: Task,
): Promise<DeviceIndex & WordPairs> {
  const most = mostCells(batches);
  const [order, starts] = [new Int32Array(most), new Int32Array(most + 1)];
  const parts: WordPairs[] = [];
  const sorted: Omit<DeviceCells, 'entries'>[] = [];
  await withStore(device, task, async (shared) => {
    // With each entry's own number as its value, looking a cell up gives its entry.
    for (let at = 0; at < most; at++) order[at] = at;
    const numbers = { values: await shared.copy(order, pagesFor(most)), missing: 0 };
    for (let k = 0; k < batches.length; k++) {
      const batch = batches[k];
      const part = await sortCells(batch, { order, starts }, task);
      const localOf = await store.allocate(pagesFor(batch.cells));
      await withStore(device, task, async (brief) => {
        const table = { ...(await uploadWords(brief, part)), ...numbers };
        const text = await uploadText(brief, batch);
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
      localOf: await store.copy(sorted.localOf, pagesFor(cells)),
      order: await store.copy(sorted.order, pagesFor(cells)),
      starts: await uploadPlaces(store, sorted.starts),
      entries: await uploadPlaces(store, sorted.entries),
    });
  }
  return { rowStarts, batches: uploaded };
}
