import { MAX_TOKENS } from '../corpus/limits.js';
import { JUMPS, jumpScalesFor, REACH, writeJumpScales } from './jumps.js';
import type { MarkovPrior } from './types.js';

/** Holds position r at `REACH` + r. The zeros on both sides absorb jumps out of the sentence. */
const paddedLine = (): Float64Array => new Float64Array(MAX_TOKENS + 1 + 2 * REACH);

/**
 * Computes the HMM's posteriors for one pair at a time. Far jumps are added as running sums, so a
 * cell costs `JUMPS` operations instead of n.
 */
export class ForwardBackward {
  /**
   * The forward probabilities. Each token has two rows of n + 1: the first is over the position of
   * the last link before the token, and the second over that of its own link.
   */
  private before = new Float64Array(0);
  /** The backward probability of each position, scaled by the same sums as the forward pass. */
  private readonly after = paddedLine();
  private readonly scales = jumpScalesFor(MAX_TOKENS);
  private readonly padded = paddedLine();
  private readonly far = paddedLine();
  /** The pair's expected number of each jump, divided by that jump's weight. */
  private readonly taken = new Float64Array(JUMPS);

  constructor(
    private readonly markov: MarkovPrior,
    private readonly nulls: number,
  ) {}

  /**
   * `cells` comes in as (nulls + n) × m word probabilities. Afterwards `sums` holds each token's
   * probability given the tokens before it, and `cells` holds the posteriors times those sums.
   */
  weigh(cells: Float64Array, sums: Float64Array, n: number, m: number): void {
    const states = n + 1;
    if (this.before.length < 2 * (m + 1) * states)
      this.before = new Float64Array(4 * (m + 1) * states);
    writeJumpScales(this.markov, n, this.scales);
    this.before.fill(0, 0, states)[0] = 1;
    this.padded.fill(0, 0, states + 2 * REACH);
    for (let j = 0; j < m; j++) sums[j] = this.forward(cells, n, m, j);
    this.after.fill(1, 0, states);
    this.taken.fill(0);
    this.padded[REACH] = 0;
    for (let j = m - 1; j >= 0; j--) this.backward(cells, n, m, j, 1 / sums[j]);
  }

  /** Adds the last pair's expected jumps. */
  addJumps(counts: Float64Array, weight: number): void {
    for (let k = 0; k < JUMPS; k++) counts[k] += weight * this.markov.jumps[k] * this.taken[k];
  }

  private forward(cells: Float64Array, n: number, m: number, j: number): number {
    const { before, padded: leaving, far, nulls } = this;
    const { jumps, nullProbability } = this.markov;
    const { farBack, near, farAhead } = this.scales;
    const from = 2 * j * (n + 1);
    const linked = from + n + 1;
    const to = linked + n + 1;
    for (let r = n, sum = 0; r >= 0; r--) {
      leaving[REACH + r] = before[from + r] * near[r];
      far[r] = sum += before[from + r] * farBack[r];
    }
    const staying = nullProbability * cells[j];
    let total = (before[to] = staying * before[from]);
    for (let i = 1, fromBehind = 0; i <= n; i++) {
      if (i >= REACH) fromBehind += before[from + i - REACH] * farAhead[i - REACH];
      let arriving = jumps[JUMPS - 1] * fromBehind;
      if (i + REACH <= n) arriving += jumps[0] * far[i + REACH];
      for (let k = 1; k < JUMPS - 1; k++) arriving += jumps[k] * leaving[i + 2 * REACH - k];
      const link = (before[linked + i] = arriving * cells[(i - 1 + nulls) * m + j]);
      total += before[to + i] = link + staying * before[from + i];
    }
    for (let r = 0, scale = 1 / total; r <= n; r++) before[to + r] *= scale;
    return total;
  }

  private backward(cells: Float64Array, n: number, m: number, j: number, scale: number): void {
    const { before, after, padded: onward, far, taken, nulls } = this;
    const { jumps, nullProbability } = this.markov;
    const { farBack, near, farAhead } = this.scales;
    const from = 2 * j * (n + 1);
    const staying = nullProbability * cells[j];
    for (let i = n, sum = 0; i >= 1; i--) {
      const cell = (i - 1 + nulls) * m + j;
      far[i] = sum += onward[REACH + i] = cells[cell] * after[i] * scale;
      cells[cell] = before[from + n + 1 + i] * after[i];
    }
    let unlinked = 0;
    for (let r = 0, behind = 0; r <= n; r++) {
      const here = before[from + r];
      const leaving = here * near[r];
      let nearby = 0;
      for (let k = 1; k < JUMPS - 1; k++) {
        nearby += jumps[k] * onward[r + k];
        taken[k] += leaving * onward[r + k];
      }
      behind += onward[r];
      const back = behind * farBack[r];
      const ahead = r + REACH <= n ? far[r + REACH] * farAhead[r] : 0;
      taken[0] += here * back;
      taken[JUMPS - 1] += here * ahead;
      unlinked += here * after[r];
      const jumping = jumps[0] * back + nearby * near[r] + jumps[JUMPS - 1] * ahead;
      after[r] = jumping + staying * scale * after[r];
    }
    if (nulls) cells[j] = staying * unlinked;
  }
}
