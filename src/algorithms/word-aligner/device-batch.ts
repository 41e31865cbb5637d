import { type Bitext, type Diagonal, lengthOf } from '../../core/alignment.js';
import { roundUp } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { Commands } from '../../gpu/commands.js';
import { RUN } from '../../gpu/device-rows.js';
import type { Tensor } from '../../gpu/driver.js';
import type { Store } from '../../gpu/store.js';
import {
  bestLinks,
  cellPosteriors,
  multiply,
  sumCandidates,
  tokenEvidence,
} from '../../kernels/alignment/compiled.js';
import { launchSearch, PAGE, uploadPlaces } from './pages.js';

/** A batch's cells with their scores, and what each token's column of them sums to. */
export interface Candidates {
  readonly scores: Tensor;
  readonly pairOfToken: Tensor;
  readonly sums: Tensor;
  /** The tension, and the empty word's prior. */
  readonly prior: readonly [number, number];
}

/** The shapes of a batch's pairs on a device, and the kernels that work on its cells. */
export class DeviceBatch {
  private constructor(
    readonly cells: number,
    readonly tokens: number,
    readonly nulls: number,
    /** For each pair with cells: its first cell, its first token, n, m and its weight. */
    readonly pairs: Tensor,
    private readonly cellStarts: Tensor,
    private readonly tokenStarts: Tensor,
  ) {}

  static async upload(store: Store, bitext: Bitext): Promise<DeviceBatch> {
    const { given, generated, cellStarts, weights } = bitext;
    const used = new Int32Array(bitext.pairs)
      .map((_, pair) => pair)
      .filter((pair) => lengthOf(given, pair) > 0);
    const firstToken = (pair: number): number => generated.starts[pair] - generated.starts[0];
    const pairs = new Float32Array(5 * used.length);
    used.forEach((pair, k) => {
      const [n, m] = [lengthOf(given, pair), lengthOf(generated, pair)];
      pairs.set([cellStarts[pair], firstToken(pair), n, m, weights[pair]], 5 * k);
    });
    return new DeviceBatch(
      cellStarts[bitext.pairs],
      firstToken(bitext.pairs),
      bitext.nulls,
      await store.copy(pairs, [used.length, 5]),
      await uploadPlaces(
        store,
        used.map((pair) => cellStarts[pair]),
      ),
      await uploadPlaces(store, used.map(firstToken)),
    );
  }

  /** `factors` are each table's probabilities, cell by cell. */
  launchCandidates(gpu: Commands, factors: readonly Tensor[], diagonal?: Diagonal): Candidates {
    const { nulls, pairs } = this;
    const scores = factors.reduce((left, right) =>
      gpu.launch(multiply, left.shape, {}, left, right),
    );
    const pairOfToken = launchSearch(gpu, this.tokenStarts, pairs.shape[0], this.tokens);
    const prior = [diagonal?.tension ?? 0, diagonal?.nullProbability ?? nulls] as const;
    const constants = { nulls, diagonal: diagonal ? 1 : 0, longest: LIMITS.tokens };
    const shape = [roundUp(this.tokens, RUN), 4];
    const sums = gpu.launch(sumCandidates, shape, constants, scores, pairOfToken, pairs, ...prior);
    return { scores, pairOfToken, sums, prior };
  }

  launchPairOfCell(gpu: Commands): Tensor {
    return launchSearch(gpu, this.cellStarts, this.pairs.shape[0], this.cells);
  }

  launchPosteriors(gpu: Commands, { scores, sums, prior }: Candidates): Tensor {
    const constants = { nulls: this.nulls, page: PAGE };
    const pairOf = this.launchPairOfCell(gpu);
    return gpu.launch(
      cellPosteriors,
      scores.shape,
      constants,
      scores,
      pairOf,
      this.pairs,
      sums,
      ...prior,
    );
  }

  launchEvidence(gpu: Commands, { sums, pairOfToken }: Candidates): Tensor {
    return gpu.launch(tokenEvidence, sums.shape, {}, sums, pairOfToken, this.pairs);
  }

  launchBestLinks(gpu: Commands, { scores, pairOfToken, sums, prior }: Candidates): Tensor {
    const constants = { nulls: this.nulls, longest: LIMITS.tokens };
    return gpu.launch(
      bestLinks,
      sums.shape,
      constants,
      scores,
      pairOfToken,
      this.pairs,
      sums,
      ...prior,
    );
  }
}
