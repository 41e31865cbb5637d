import { range, roundUp } from '../../../core/arrays.js';
import { LIMITS } from '../../../core/limits.js';
import { type Commands, partOf, roomForPart } from '../../../gpu/runtime/commands.js';
import { RUN } from '../../../gpu/runtime/device-rows.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import {
  countJumps,
  joinChains,
  pathScores,
  stepChains,
  tokenLikelihoods,
} from '../../../kernels/portable/hmm/compiled.js';
import { JUMPS, REACH, writeTransitions } from '../models/jumps.js';
import type { Markov } from '../models/types.js';
import { PAGE } from './pages.js';

/** The tokens that one thread counts jumps for. */
const GROUP = 16;

/** Where forward-backward keeps its work on a batch. A state is a row of a pair's cells. */
export interface ChainLayout {
  /** For each pair. The longest come first, so that each step works on the first states only. */
  readonly firstStates: Int32Array;
  readonly pairOfState: Int32Array;
  /** For each step: its number of states, padded, and where they begin in one of two tensors, by turns. */
  readonly sizes: readonly number[];
  readonly starts: readonly number[];
  /** For each n in the batch, its first row of transitions. */
  readonly firstTransitions: ReadonlyMap<number, number>;
  readonly transitions: number;
}

/** From each pair's n and m. */
export function layOutChains(ns: Int32Array, ms: Int32Array, nulls: number): ChainLayout {
  const order = range(ms.length).sort((a, b) => ms[b] - ms[a] || a - b);
  const firstStates = new Int32Array(ms.length);
  const firstTransitions = new Map<number, number>();
  const active = new Int32Array(ms[order[0]]);
  let [states, transitions] = [0, 0];
  for (const pair of order) {
    firstStates[pair] = states;
    states += ns[pair] + nulls;
    active.fill(states, 0, ms[pair]);
    if (firstTransitions.has(ns[pair])) continue;
    firstTransitions.set(ns[pair], transitions);
    transitions += ns[pair] + 1;
  }
  const sizes = Array.from(active, (size) => roomForPart(4 * Math.max(size, RUN)) / 4);
  const starts = [0, 0];
  sizes.forEach((size, step) => starts.push(starts[step] + size));
  const pairOfState = new Int32Array(sizes[0]);
  firstStates.forEach((first, pair) => pairOfState.fill(pair, first, first + ns[pair] + nulls));
  return { firstStates, pairOfState, sizes, starts, firstTransitions, transitions };
}

/** What the kernels need of a batch in one direction. */
export interface ChainedBatch {
  readonly nulls: number;
  readonly tokens: number;
  readonly pairs: Tensor;
  readonly layout: ChainLayout;
  readonly pairOfState: Tensor;
  readonly pairOfToken: Tensor;
  readonly pairOfCell: Tensor;
}

/** The HMM's forward-backward pass over a batch, within one turn: a launch for each token of its longest pair. */
export class DeviceChains {
  private readonly transitions: Tensor;
  private readonly lattice: Tensor;
  private readonly constants: { nulls: number; longest: number };

  /** `scores` are the cells' word probabilities. */
  constructor(
    private readonly gpu: Commands,
    private readonly batch: ChainedBatch,
    private readonly scores: Tensor,
    private readonly markov: Markov,
  ) {
    const { firstTransitions, transitions } = batch.layout;
    const table = new Float32Array(transitions * JUMPS);
    firstTransitions.forEach((first, n) =>
      writeTransitions(markov, n, table.subarray(first * JUMPS)),
    );
    this.transitions = gpu.upload(table, [transitions, JUMPS]);
    this.constants = { nulls: batch.nulls, longest: LIMITS.tokens };
    this.lattice = this.launchSteps();
  }

  /** Each cell's posterior, but for a factor that its token's cells share. */
  launchScores(): Tensor {
    const { pairOfCell, pairs } = this.batch;
    return this.gpu.launch(
      pathScores,
      this.scores.shape,
      { ...this.constants, page: PAGE },
      this.lattice,
      pairOfCell,
      pairs,
    );
  }

  launchLikelihoods(): Tensor {
    const { tokens, pairOfToken, pairs } = this.batch;
    const args = [
      this.lattice,
      this.scores,
      pairOfToken,
      pairs,
      this.markov.nullProbability,
    ] as const;
    return this.gpu.launch(tokenLikelihoods, [roundUp(tokens, RUN), 4], this.constants, ...args);
  }

  /** Rows of partial sums, padded to a multiple of four columns. `sums` are those of `launchScores`. */
  launchJumps(sums: Tensor): Tensor {
    const { tokens, pairOfToken, pairs } = this.batch;
    const shape = [roundUp(tokens, RUN) / GROUP, roundUp(JUMPS, 4)];
    const constants = { ...this.constants, reach: REACH, group: GROUP };
    return this.gpu.launch(
      countJumps,
      shape,
      constants,
      this.lattice,
      this.transitions,
      pairOfToken,
      pairs,
      sums,
    );
  }

  private launchSteps(): Tensor {
    const { gpu, scores } = this;
    const { layout, nulls, pairs, pairOfState, pairOfCell } = this.batch;
    const { sizes, starts } = layout;
    const constants = { ...this.constants, reach: REACH };
    // A kernel cannot write the tensor that it reads.
    const [even, odd] = [0, 1].map(() => gpu.scratch([Math.max(...starts), 4]));
    sizes.forEach((size, step) => {
      const [written, read] = step % 2 === 0 ? [even, odd] : [odd, even];
      const from = starts[Math.max(step - 1, 0)];
      const args = [
        scores,
        pairOfState,
        pairs,
        this.transitions,
        step,
        from,
        this.markov.nullProbability,
      ] as const;
      gpu.launchInto(
        partOf(written, 4 * starts[step], [size, 4]),
        stepChains,
        constants,
        read,
        ...args,
      );
    });
    const places = gpu.upload(new Float32Array(starts), [starts.length]);
    const shape = [scores.shape[0] * PAGE, 4];
    return gpu.launch(joinChains, shape, { nulls }, even, odd, places, scores, pairOfCell, pairs);
  }
}
