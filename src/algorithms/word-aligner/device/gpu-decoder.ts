import type { Task } from '../../../core/task.js';
import { type Commands, reshape } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { type Store, withStore } from '../../../gpu/runtime/store.js';
import { gather, multiply } from '../../../kernels/portable/alignment/compiled.js';
import type { Batch } from '../corpus/corpus.js';
import {
  type Decoded,
  type Direction,
  LEAST_PROBABILITY,
  type Reading,
  undecoded,
  type WordTable,
  waysOf,
} from '../models/types.js';
import { batchesOn, type Candidates, DeviceBatch } from './batch.js';
import { pagesFor } from './pages.js';
import { launchLookUp, uploadText, uploadWords, type WordValues } from './words.js';

/** For each direction. */
async function uploadTable(store: Store, table: WordTable): Promise<WordValues[]> {
  const words = await uploadWords(store, table);
  const ways: WordValues[] = [];
  for (const probabilities of table.probabilities) {
    const values = await store.copy(probabilities, words.columnOf.shape);
    ways.push({ ...words, values, missing: LEAST_PROBABILITY });
  }
  return ways;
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
  table: readonly WordValues[],
  { priors, positions, threshold }: Reading,
): Promise<Float32Array[]> {
  const shapes = await DeviceBatch.upload(store, batch, Boolean(priors[0].markov));
  const text = await uploadText(store, batch);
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
      let scores = launchLookUp(gpu, gpu.scratch(shape), table[way], text, pairOfCell);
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
    const table = await uploadTable(lasting, reading.words);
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
