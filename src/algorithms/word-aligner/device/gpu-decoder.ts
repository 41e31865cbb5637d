import type { Task } from '../../../core/task.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { reshape } from '../../../gpu/runtime/extents.js';
import { type Store, withStore } from '../../../gpu/runtime/store.js';
import { gather, multiply } from '../../../kernels/portable/alignment/compiled.js';
import { type DirectedCorpus, eachDirection, type PairBatch } from '../corpus/bitext.js';
import { positionValues } from '../models/parameters.js';
import {
  type DecodingModel,
  LEAST_PROBABILITY,
  type TokenLinks,
  type WordTable,
} from '../models/types.js';
import { batchesOn, type CellScores, DeviceBatch } from './batch.js';
import { pagesFor } from './pages.js';
import { launchLookUp, uploadText, uploadWords, type WordValues } from './words.js';

/** Uploads the word pairs once, and the probabilities of each direction. */
async function uploadTable(store: Store, table: WordTable): Promise<WordValues[]> {
  const words = await uploadWords(store, table);
  const directions: WordValues[] = [];
  for (const probabilities of table.probabilities) {
    const values = await store.copy(probabilities, words.columnOf.shape);
    directions.push({ ...words, values, missing: LEAST_PROBABILITY });
  }
  return directions;
}

/**
 * Finds the best links of each direction. With a `threshold`, both go by their joint posteriors.
 */
function launchLinks(
  gpu: Commands,
  batch: DeviceBatch,
  pairOfCell: Tensor,
  directions: CellScores[],
  threshold?: number,
): Tensor[] {
  const agreed =
    threshold === undefined
      ? undefined
      : { scores: batch.launchPosteriors(gpu, pairOfCell, directions), tension: 0, nullPrior: 0 };
  return directions.map((candidates, direction) => {
    const best = batch.launchBestLinks(gpu, { ...candidates, ...agreed }, threshold ?? 0);
    return reshape(best, [batch.directions[direction].tokens, 4]);
  });
}

async function decodeBatch(
  device: Device,
  store: Store,
  batch: PairBatch,
  table: readonly WordValues[],
  { priors, positions, threshold }: DecodingModel,
  task: Task,
): Promise<Float32Array[]> {
  const shapes = await DeviceBatch.upload(store, batch, Boolean(priors[0].markov));
  const text = await uploadText(store, batch);
  const shape = pagesFor(batch.cells);
  const filled = positions && (await positionValues(positions, batch, task));
  const places = filled && {
    values: await store.copy(filled.values, [filled.values.length]),
    entryOf: await store.copy(filled.entryOf, shape),
  };
  return device.turn((gpu) => {
    const pairOfCell = shapes.launchPairOfCell(gpu);
    const directions = priors.map((prior, direction) => {
      const words = launchLookUp(gpu, gpu.scratch(shape), table[direction], text, pairOfCell);
      const placed = places && gpu.launch(gather, shape, {}, places.values, places.entryOf);
      const scores = placed ? gpu.launch(multiply, shape, {}, words, placed) : words;
      return shapes.launchCandidates(gpu, direction, pairOfCell, scores, prior);
    });
    return gpu.read(...launchLinks(gpu, shapes, pairOfCell, directions, threshold));
  });
}

/** For each token, `bestLinks` writes its link, its probability and two zeros. */
function copyLinks(lanes: Float32Array, { links, logSums }: TokenLinks, first: number): void {
  const [LINK, PROBABILITY] = [0, 1];
  for (let at = 0, token = first; at < lanes.length; at += 4, token++) {
    links[token] = lanes[at + LINK];
    logSums[token] = Math.log(lanes[at + PROBABILITY]);
  }
}

/** The device finds each cell's entry itself, so that the host does nothing cell by cell. */
export function decodeOnGpu(
  device: Device,
  text: DirectedCorpus,
  model: DecodingModel,
  decoded: readonly TokenLinks[],
  task: Task,
): Promise<void> {
  return withStore(device, task, async (tableStore) => {
    const table = await uploadTable(tableStore, model.words);
    for (const batch of batchesOn(device, text, Boolean(model.priors[0].markov))) {
      const lanes = await withStore(device, task, (store) =>
        decodeBatch(device, store, batch, table, model, task),
      );
      eachDirection(batch).forEach(({ generated }, direction) =>
        copyLinks(lanes[direction], decoded[direction], generated.starts[0]),
      );
    }
  });
}
