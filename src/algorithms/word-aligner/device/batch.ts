import { roundUp } from '../../../core/arrays.js';
import { LIMITS } from '../../../core/limits.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Device } from '../../../gpu/runtime/device.js';
import { RUN } from '../../../gpu/runtime/device-rows.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Store } from '../../../gpu/runtime/store.js';
import {
  bestLinks,
  cellPosteriors,
  sumCandidates,
  tokenEvidence,
} from '../../../kernels/portable/alignment/compiled.js';
import { agreedPosteriors } from '../../../kernels/portable/hmm/compiled.js';
import { type Batch, inBatches, usedPairs } from '../corpus/corpus.js';
import {
  type Bitext,
  type Direction,
  emptyColumns,
  lengthOf,
  type Prior,
  waysOf,
} from '../models/types.js';
import { type ChainLayout, DeviceChains, layOutChains } from './forward-backward.js';
import { launchSearch, PAGE, uploadPlaces } from './pages.js';

/** Float32 then holds each cell's number exactly, and the sum of two. */
const MOST_BATCH_CELLS = 2 ** 23;

/** The HMM keeps four floats for a cell, and padding can double them. */
const CHAINED_FLOATS = 8;

export function batchesOn({ tile }: Device, text: Direction, isChained: boolean): Batch[] {
  return inBatches(
    text,
    Math.min(tile.floats / (isChained ? CHAINED_FLOATS : 1), MOST_BATCH_CELLS),
  );
}

/** A batch's shape in one direction. */
interface Way {
  readonly tokens: number;
  /**
   * For each pair with cells: its first token's first cell, its first token, n, m, its weight, the
   * steps from a cell to the next row and to the next token, its first state and its first transition.
   */
  readonly pairs: Tensor;
  readonly tokenStarts: Tensor;
  readonly chains?: { readonly layout: ChainLayout; readonly pairOfState: Tensor };
}

const PAIR_FIELDS = 9;

/** A batch's cells with their scores in one direction, and what each token's column of them sums to. */
export interface Candidates {
  readonly pairs: Tensor;
  readonly scores: Tensor;
  readonly pairOfToken: Tensor;
  readonly sums: Tensor;
  /** Each token's probability. Only for the HMM is that not `sums`. */
  readonly likelihoods: Tensor;
  /** The tension, and the empty word's prior. */
  readonly prior: readonly [number, number];
  readonly chains?: DeviceChains;
}

async function uploadWay(
  store: Store,
  bitext: Bitext,
  isOpposite: boolean,
  isChained: boolean,
): Promise<Way> {
  const { given, generated, cellStarts, weights, nulls } = bitext;
  const used = usedPairs(bitext);
  const firstToken = (pair: number): number => generated.starts[pair] - generated.starts[0];
  const [ns, ms] = [given, generated].map((side) => used.map((pair) => lengthOf(side, pair)));
  const layout = isChained ? layOutChains(ns, ms, nulls) : undefined;
  const skipped = emptyColumns(bitext);
  const pairs = new Float32Array(PAIR_FIELDS * used.length);
  used.forEach((pair, k) => {
    const [down, across] = isOpposite ? [1, ns[k] + nulls] : [ms[k] + skipped, 1];
    const cells = [
      cellStarts[pair] + skipped * across,
      firstToken(pair),
      ns[k],
      ms[k],
      weights[pair],
      down,
      across,
    ];
    pairs.set(cells, PAIR_FIELDS * k);
    if (layout)
      pairs.set(
        [layout.firstStates[k], layout.firstTransitions.get(ns[k]) ?? 0],
        PAIR_FIELDS * k + cells.length,
      );
  });
  return {
    tokens: firstToken(bitext.pairs),
    pairs: await store.copy(pairs, [used.length, PAIR_FIELDS]),
    tokenStarts: await uploadPlaces(store, used.map(firstToken)),
    chains: layout && {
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
    readonly ways: readonly Way[],
    private readonly cellStarts: Tensor,
  ) {}

  /** `isChained` prepares it for the HMM. */
  static async upload(store: Store, bitext: Bitext, isChained: boolean): Promise<DeviceBatch> {
    const { cellStarts } = bitext;
    const ways: Way[] = [];
    for (const way of waysOf(bitext))
      ways.push(await uploadWay(store, way, ways.length > 0, isChained));
    const starts = await uploadPlaces(
      store,
      usedPairs(bitext).map((pair) => cellStarts[pair]),
    );
    return new DeviceBatch(cellStarts[bitext.pairs], bitext.nulls, ways, starts);
  }

  launchPairOfCell(gpu: Commands): Tensor {
    return launchSearch(gpu, this.cellStarts, this.cellStarts.shape[0], this.cells);
  }

  /** `words` are the cells' probabilities before the prior. */
  launchCandidates(
    gpu: Commands,
    way: number,
    pairOfCell: Tensor,
    words: Tensor,
    { diagonal, markov }: Prior,
  ): Candidates {
    const { nulls } = this;
    const { tokens, pairs, tokenStarts, chains: held } = this.ways[way];
    const pairOfToken = launchSearch(gpu, tokenStarts, pairs.shape[0], tokens);
    const chains =
      markov &&
      held &&
      new DeviceChains(
        gpu,
        { ...held, nulls, tokens, pairs, pairOfToken, pairOfCell },
        words,
        markov,
      );
    const scores = chains?.launchScores() ?? words;
    const prior = [diagonal?.tension ?? 0, diagonal?.nullProbability ?? nulls] as const;
    const constants = { nulls, diagonal: diagonal ? 1 : 0, longest: LIMITS.tokens };
    const shape = [roundUp(tokens, RUN), 4];
    const sums = gpu.launch(sumCandidates, shape, constants, scores, pairOfToken, pairs, ...prior);
    const likelihoods = chains?.launchLikelihoods() ?? sums;
    return { pairs, scores, pairOfToken, sums, likelihoods, prior, chains };
  }

  /** In one direction, or the product of two. */
  launchPosteriors(
    gpu: Commands,
    pairOfCell: Tensor,
    [first, opposite]: readonly Candidates[],
  ): Tensor {
    const constants = { nulls: this.nulls, page: PAGE };
    const { scores, sums, pairs, prior } = first;
    if (!opposite)
      return gpu.launch(
        cellPosteriors,
        scores.shape,
        constants,
        scores,
        pairOfCell,
        pairs,
        sums,
        ...prior,
      );
    const args = [
      scores,
      sums,
      opposite.scores,
      opposite.sums,
      pairOfCell,
      pairs,
      opposite.pairs,
    ] as const;
    return gpu.launch(agreedPosteriors, scores.shape, constants, ...args);
  }

  launchEvidence(gpu: Commands, { likelihoods, pairOfToken, pairs }: Candidates): Tensor {
    return gpu.launch(tokenEvidence, likelihoods.shape, {}, likelihoods, pairOfToken, pairs);
  }

  /** A link must score more than `threshold`, and than the empty word. */
  launchBestLinks(gpu: Commands, candidates: Candidates, threshold: number): Tensor {
    const { scores, pairOfToken, pairs, likelihoods, prior } = candidates;
    const constants = { nulls: this.nulls, longest: LIMITS.tokens };
    return gpu.launch(
      bestLinks,
      likelihoods.shape,
      constants,
      scores,
      pairOfToken,
      pairs,
      likelihoods,
      ...prior,
      threshold,
    );
  }
}
