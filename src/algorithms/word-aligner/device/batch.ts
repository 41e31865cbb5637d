import { roundUp } from '../../../core/arrays.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { RUN } from '../../../gpu/runtime/extents.js';
import type { Store } from '../../../gpu/runtime/store.js';
import {
  bestLinks,
  cellPosteriors,
  sumCandidates,
  tokenStatistics,
} from '../../../kernels/portable/alignment/compiled.js';
import { agreedPosteriors } from '../../../kernels/portable/hmm/compiled.js';
import {
  type DirectedCorpus,
  eachDirection,
  emptyColumns,
  inBatches,
  lengthOf,
  type PairBatch,
  usedPairs,
} from '../corpus/bitext.js';
import { MAX_TOKENS } from '../corpus/limits.js';
import type { AlignmentPrior } from '../models/types.js';
import { DeviceForwardBackward, layOutTrellis, type TrellisLayout } from './forward-backward.js';
import { launchSearch, PAGE, uploadPlaces } from './pages.js';

/** Up to this size, float32 holds a cell's number exactly, and also the sum of two. */
const MOST_BATCH_CELLS = 2 ** 23;

/** The HMM keeps four floats for a cell, and padding can double them. */
const HMM_FLOATS_PER_CELL = 8;

export function batchesOn({ tile }: Device, text: DirectedCorpus, isHmm: boolean): PairBatch[] {
  const fitting = tile.floats / (isHmm ? HMM_FLOATS_PER_CELL : 1);
  return inBatches(text, Math.min(fitting, MOST_BATCH_CELLS));
}

/** A batch's shape in one direction. */
interface DeviceDirection {
  readonly tokens: number;
  /** Has a row of `PAIR_FIELDS` numbers for each pair. `uploadDirection` lists them. */
  readonly pairs: Tensor;
  readonly tokenStarts: Tensor;
  readonly hmm?: { readonly layout: TrellisLayout; readonly pairOfState: Tensor };
}

const PAIR_FIELDS = 9;

/** A batch's cells with their scores in one direction, and what each token's column of them sums to. */
export interface CellScores {
  readonly pairs: Tensor;
  readonly scores: Tensor;
  readonly pairOfToken: Tensor;
  readonly sums: Tensor;
  /** Each token's probability. Except in the HMM, this is the same tensor as `sums`. */
  readonly likelihoods: Tensor;
  readonly tension: number;
  readonly nullPrior: number;
  readonly hmm?: DeviceForwardBackward;
}

async function uploadDirection(
  store: Store,
  batch: PairBatch,
  isOpposite: boolean,
  isHmm: boolean,
): Promise<DeviceDirection> {
  const { given, generated, cellStarts, weights, nulls } = batch;
  const used = usedPairs(batch);
  const firstToken = (pair: number): number => generated.starts[pair] - generated.starts[0];
  const [ns, ms] = [given, generated].map((side) => used.map((pair) => lengthOf(side, pair)));
  const layout = isHmm ? layOutTrellis(ns, ms, nulls) : undefined;
  const skipped = emptyColumns(batch);
  const pairs = new Float32Array(PAIR_FIELDS * used.length);
  used.forEach((pair, k) => {
    const [down, across] = isOpposite ? [1, ns[k] + nulls] : [ms[k] + skipped, 1];
    const row = [
      cellStarts[pair] + skipped * across, // 0: firstCell, the first cell of its first token
      firstToken(pair), // 1: firstToken
      ns[k], // 2: n
      ms[k], // 3: m
      weights[pair], // 4: weight
      down, // 5: down, the step from a cell to that of the next row
      across, // 6: across, the step from a cell to that of the next token
      layout?.firstStates[k] ?? 0, // 7: firstState, in the HMM's trellis
      layout?.firstTransitions.get(ns[k]) ?? 0, // 8: firstTransition, in the HMM's table
    ];
    pairs.set(row, PAIR_FIELDS * k);
  });
  return {
    tokens: firstToken(batch.pairs),
    pairs: await store.copy(pairs, [used.length, PAIR_FIELDS]),
    tokenStarts: await uploadPlaces(store, used.map(firstToken)),
    hmm: layout && {
      layout,
      pairOfState: await store.copy(layout.pairOfState, [layout.sizes[0]]),
    },
  };
}

/** The shapes of a batch's pairs on a device, and the kernels that work on its cells. */
export class DeviceBatch {
  private constructor(
    readonly cells: number,
    readonly nulls: number,
    readonly directions: readonly DeviceDirection[],
    private readonly cellStarts: Tensor,
  ) {}

  static async upload(store: Store, batch: PairBatch, isHmm: boolean): Promise<DeviceBatch> {
    const { cellStarts } = batch;
    const directions: DeviceDirection[] = [];
    for (const direction of eachDirection(batch))
      directions.push(await uploadDirection(store, direction, directions.length > 0, isHmm));
    const firstCells = usedPairs(batch).map((pair) => cellStarts[pair]);
    const starts = await uploadPlaces(store, firstCells);
    return new DeviceBatch(cellStarts[batch.pairs], batch.nulls, directions, starts);
  }

  launchPairOfCell(gpu: Commands): Tensor {
    return launchSearch(gpu, this.cellStarts, this.cellStarts.shape[0], this.cells);
  }

  /** Applies the prior to `words`, the cells' probabilities, and sums each token's cells. */
  launchCandidates(
    gpu: Commands,
    direction: number,
    pairOfCell: Tensor,
    words: Tensor,
    { diagonal, markov }: AlignmentPrior,
  ): CellScores {
    const { nulls } = this;
    const { tokens, pairs, tokenStarts, hmm: held } = this.directions[direction];
    const pairOfToken = launchSearch(gpu, tokenStarts, pairs.shape[0], tokens);
    const hmmBatch = held && { ...held, nulls, tokens, pairs, pairOfToken, pairOfCell };
    const hmm = markov && hmmBatch && new DeviceForwardBackward(gpu, hmmBatch, words, markov);
    const scores = hmm?.launchScores() ?? words;
    const { tension = 0, nullProbability: nullPrior = nulls } = diagonal ?? {};
    const constants = { nulls, diagonal: diagonal ? 1 : 0, longest: MAX_TOKENS };
    const shape = [roundUp(tokens, RUN), 4];
    const args = [scores, pairOfToken, pairs, tension, nullPrior] as const;
    const sums = gpu.launch(sumCandidates, shape, constants, ...args);
    const likelihoods = hmm?.launchLikelihoods() ?? sums;
    return { pairs, scores, pairOfToken, sums, likelihoods, tension, nullPrior, hmm };
  }

  /** Computes each cell's posterior. With two directions, it is the product of both. */
  launchPosteriors(
    gpu: Commands,
    pairOfCell: Tensor,
    [first, opposite]: readonly CellScores[],
  ): Tensor {
    const constants = { nulls: this.nulls, page: PAGE };
    const { scores, sums, pairs, tension, nullPrior } = first;
    if (!opposite) {
      const args = [scores, pairOfCell, pairs, sums, tension, nullPrior] as const;
      return gpu.launch(cellPosteriors, scores.shape, constants, ...args);
    }
    const args = [scores, sums, opposite.scores, opposite.sums, pairOfCell, pairs] as const;
    return gpu.launch(agreedPosteriors, scores.shape, constants, ...args, opposite.pairs);
  }

  launchStatistics(gpu: Commands, { likelihoods, pairOfToken, pairs }: CellScores): Tensor {
    return gpu.launch(tokenStatistics, likelihoods.shape, {}, likelihoods, pairOfToken, pairs);
  }

  /** A link must score more than `threshold`, and than the empty word. */
  launchBestLinks(gpu: Commands, candidates: CellScores, threshold: number): Tensor {
    const { scores, pairOfToken, pairs, likelihoods, tension, nullPrior } = candidates;
    const constants = { nulls: this.nulls, longest: MAX_TOKENS };
    const args = [scores, pairOfToken, pairs, likelihoods, tension, nullPrior, threshold] as const;
    return gpu.launch(bestLinks, likelihoods.shape, constants, ...args);
  }
}
