import {
  type Decoded,
  type Direction,
  emptyColumns,
  LEAST_PROBABILITY,
  type Reading,
  undecoded,
  type WordTable,
  waysOf,
} from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { type Batch, usedPairs } from '../../data/corpus.js';
import { linesOf } from '../../data/word-index.js';
import { type Commands, reshape } from '../../gpu/commands.js';
import type { Device } from '../../gpu/device.js';
import type { Tensor } from '../../gpu/driver.js';
import { type Store, withStore } from '../../gpu/store.js';
import { gather, lookUpWords, multiply } from '../../kernels/alignment/compiled.js';
import { batchesOn, type Candidates, DeviceBatch } from './device-batch.js';
import { PAGE, pagesFor, uploadPlaces } from './pages.js';

/** For each direction, the first three arguments of `lookUpWords`. */
type DeviceWords = (readonly [Tensor, Tensor, Tensor])[];

async function uploadWords(
  store: Store,
  { rowStarts, columnOf, probabilities }: WordTable,
): Promise<DeviceWords> {
  const shape = pagesFor(columnOf.length);
  // With one more row, an empty one, for unseen words.
  const starts = new Int32Array(rowStarts.length + 1).fill(columnOf.length);
  starts.set(rowStarts);
  const [columns, rows] = [await store.copy(columnOf, shape), await uploadPlaces(store, starts)];
  const ways: DeviceWords = [];
  for (const values of probabilities) ways.push([await store.copy(values, shape), columns, rows]);
  return ways;
}

/**
 * The words of the batch's rows and then of its columns. And for each pair: its first cell, its number
 * of columns, and where its words begin on each side.
 */
async function uploadText(store: Store, batch: Batch): Promise<[Tensor, Tensor]> {
  const rows = linesOf(batch.given, batch.pairs, batch.nulls);
  const columns = linesOf(batch.generated, batch.pairs, emptyColumns(batch));
  const words = new Float32Array(rows.words.length + columns.words.length);
  words.set(rows.words);
  words.set(columns.words, rows.words.length);
  const used = usedPairs(batch);
  const lines = new Float32Array(4 * used.length);
  used.forEach((pair, k) => {
    const [first, end] = [columns.starts[pair], columns.starts[pair + 1]];
    lines.set(
      [batch.cellStarts[pair], end - first, rows.starts[pair], rows.words.length + first],
      4 * k,
    );
  });
  return [await store.copy(words, [words.length]), await store.copy(lines, [used.length, 4])];
}

/** Each direction's tokens × 4, from `bestLinks`. */
function launchLinks(
  gpu: Commands,
  batch: DeviceBatch,
  pairOfCell: Tensor,
  ways: Candidates[],
  threshold?: number,
): Tensor[] {
  const agreed =
    threshold === undefined
      ? undefined
      : { scores: batch.launchPosteriors(gpu, pairOfCell, ways), prior: [0, 0] as const };
  return ways.map((candidates, way) => {
    const best = batch.launchBestLinks(gpu, { ...candidates, ...agreed }, threshold ?? 0);
    return reshape(best, [batch.ways[way].tokens, 4]);
  });
}

async function decodeBatch(
  device: Device,
  store: Store,
  batch: Batch,
  table: DeviceWords,
  { priors, positions, threshold }: Reading,
): Promise<Float32Array[]> {
  const shapes = await DeviceBatch.upload(store, batch, Boolean(priors[0].markov));
  const [words, lines] = await uploadText(store, batch);
  const shape = pagesFor(batch.cells);
  const filled = await positions?.(batch);
  const places =
    filled &&
    ([
      await store.copy(filled.values, [filled.values.length]),
      await store.copy(filled.entryOf, shape),
    ] as const);
  return device.turn((gpu) => {
    const pairOfCell = shapes.launchPairOfCell(gpu);
    const ways = priors.map((prior, way) => {
      const args = [...table[way], words, pairOfCell, lines, LEAST_PROBABILITY] as const;
      let scores = gpu.launch(lookUpWords, shape, { page: PAGE }, ...args);
      if (places)
        scores = gpu.launch(multiply, shape, {}, scores, gpu.launch(gather, shape, {}, ...places));
      return shapes.launchCandidates(gpu, way, pairOfCell, scores, prior);
    });
    return gpu.read(...launchLinks(gpu, shapes, pairOfCell, ways, threshold));
  });
}

function unpack(lanes: Float32Array, { links, logSums }: Decoded, first: number): void {
  for (let at = 0, token = first; at < lanes.length; at += 4, token++) {
    links[token] = lanes[at];
    logSums[token] = Math.log(lanes[at + 1]);
  }
}

/** The device finds each cell's entry itself, so that the host does nothing cell by cell. */
export function decodeOn(
  device: Device,
  text: Direction,
  reading: Reading,
  task: Task,
): Promise<Decoded[]> {
  return withStore(device, task, async (lasting) => {
    const table = await uploadWords(lasting, reading.words);
    const decoded = undecoded(text);
    for (const batch of batchesOn(device, text, Boolean(reading.priors[0].markov))) {
      const lanes = await withStore(device, task, (store) =>
        decodeBatch(device, store, batch, table, reading),
      );
      waysOf(batch).forEach(({ generated }, way) =>
        unpack(lanes[way], decoded[way], generated.starts[0]),
      );
    }
    return decoded;
  });
}
