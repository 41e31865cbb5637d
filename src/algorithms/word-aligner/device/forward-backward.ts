import { range, roundUp } from '../../../core/arrays.js';
import { type Commands, roomForPart } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { partOf, RUN } from '../../../gpu/runtime/extents.js';
import {
  countJumps,
  joinChains,
  pathScores,
  stepChains,
  tokenLikelihoods,
} from '../../../kernels/portable/hmm/compiled.js';
import { MAX_TOKENS } from '../corpus/limits.js';
import { JUMPS, REACH, writeTransitions } from '../models/jumps.js';
import type { MarkovPrior } from '../models/types.js';
import { PAGE } from './pages.js';

/** One thread counts the jumps of this many tokens. */
const GROUP = 16;

/**
 * Says where forward-backward keeps its values for a batch. Each row of a pair's cells is a state,
 * and each generated token is a step.
 */
export interface TrellisLayout {
  /**
   * Each pair's first state. Long pairs come first, so that later steps need only the first states.
   */
  readonly firstStates: Int32Array;
  readonly pairOfState: Int32Array;
  /**
   * Each step's padded number of states, and where they begin. Even and odd steps write to two
   * different tensors.
   */
  readonly sizes: readonly number[];
  readonly starts: readonly number[];
  /** Pairs of the same length n share their transitions. This maps n to the first row of those. */
  readonly firstTransitions: ReadonlyMap<number, number>;
  readonly transitions: number;
}

/** `ns` and `ms` are the lengths of each pair's given and generated sides. */
export function layOutTrellis(ns: Int32Array, ms: Int32Array, nulls: number): TrellisLayout {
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
export interface HmmBatch {
  readonly nulls: number;
  readonly tokens: number;
  readonly pairs: Tensor;
  readonly layout: TrellisLayout;
  readonly pairOfState: Tensor;
  readonly pairOfToken: Tensor;
  readonly pairOfCell: Tensor;
}

/**
 * The HMM's forward-backward pass over a batch. It launches a kernel for each token of the longest
 * pair, and its tensors last for one turn on the device.
 */
export class DeviceForwardBackward {
  private readonly transitions: Tensor;
  private readonly lattice: Tensor;
  private readonly constants: { nulls: number; longest: number };

  /** `scores` are the cells' word probabilities. */
  constructor(
    private readonly gpu: Commands,
    private readonly batch: HmmBatch,
    private readonly scores: Tensor,
    private readonly markov: MarkovPrior,
  ) {
    const { firstTransitions, transitions } = batch.layout;
    const table = new Float32Array(transitions * JUMPS);
    firstTransitions.forEach((first, n) =>
      writeTransitions(markov, n, table.subarray(first * JUMPS)),
    );
    this.transitions = gpu.upload(table, [transitions, JUMPS]);
    this.constants = { nulls: batch.nulls, longest: MAX_TOKENS };
    this.lattice = this.launchSteps();
  }

  /** Computes each cell's posterior, up to a factor that all the cells of a token share. */
  launchScores(): Tensor {
    const { pairOfCell, pairs } = this.batch;
    const constants = { ...this.constants, page: PAGE };
    const args = [this.lattice, pairOfCell, pairs] as const;
    return this.gpu.launch(pathScores, this.scores.shape, constants, ...args);
  }

  launchLikelihoods(): Tensor {
    const { tokens, pairOfToken, pairs } = this.batch;
    const { nullProbability } = this.markov;
    const args = [this.lattice, this.scores, pairOfToken, pairs, nullProbability] as const;
    return this.gpu.launch(tokenLikelihoods, [roundUp(tokens, RUN), 4], this.constants, ...args);
  }

  /**
   * Counts the expected jumps, as rows that the caller adds up. `sums` are the tokens' sums of
   * `launchScores`.
   */
  launchJumps(sums: Tensor): Tensor {
    const { tokens, pairOfToken, pairs } = this.batch;
    const shape = [roundUp(tokens, RUN) / GROUP, roundUp(JUMPS, 4)];
    const constants = { ...this.constants, reach: REACH, group: GROUP };
    const args = [this.lattice, this.transitions, pairOfToken, pairs, sums] as const;
    return this.gpu.launch(countJumps, shape, constants, ...args);
  }

  private launchSteps(): Tensor {
    const { gpu, scores, transitions } = this;
    const { nullProbability } = this.markov;
    const { layout, nulls, pairs, pairOfState, pairOfCell } = this.batch;
    const { sizes, starts } = layout;
    const constants = { ...this.constants, reach: REACH };
    // A kernel cannot write the tensor that it reads.
    const [even, odd] = [0, 1].map(() => gpu.scratch([Math.max(...starts), 4]));
    sizes.forEach((size, step) => {
      const [written, read] = step % 2 === 0 ? [even, odd] : [odd, even];
      const from = starts[Math.max(step - 1, 0)];
      const output = partOf(written, 4 * starts[step], [size, 4]);
      const args = [scores, pairOfState, pairs, transitions, step, from, nullProbability] as const;
      gpu.launchInto(output, stepChains, constants, read, ...args);
    });
    const places = gpu.upload(new Float32Array(starts), [starts.length]);
    const shape = [scores.shape[0] * PAGE, 4];
    return gpu.launch(joinChains, shape, { nulls }, even, odd, places, scores, pairOfCell, pairs);
  }
}
