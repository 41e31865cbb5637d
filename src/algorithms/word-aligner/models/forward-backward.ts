import { LIMITS } from '../../../core/limits.js';
import { JUMPS, REACH, writeDepartures } from './jumps.js';
import type { Markov } from './types.js';

/** A value for each position r at `REACH` + r, with zeros on both sides for jumps out of the sentence. */
const paddedLine = (): Float64Array => new Float64Array(LIMITS.tokens + 1 + 2 * REACH);

/** The HMM's posteriors for one pair at a time. Far jumps are running sums, so a cell costs `JUMPS`, not n. */
export class ForwardBackward {
  /** Two rows of n + 1 for each token: where the last link before it is, and where its own is. */
  private before = new Float64Array(0);
  /** For each r: the probability of the tokens still to come, over that which the forward pass gave them. */
  private readonly after = paddedLine();
  private readonly departures = new Float64Array(3 * (LIMITS.tokens + 1));
  private readonly padded = paddedLine();
  private readonly far = paddedLine();
  /** The pair's expected jumps, each over its weight. */
  private readonly taken = new Float64Array(JUMPS);

  constructor(
    private readonly markov: Markov,
    private readonly nulls: number,
  ) {}

  /**
   * Takes (nulls + n) × m word probabilities. Leaves each token's probability after those before it in
   * `sums`, and that times each candidate's posterior in `cells`.
   */
  weigh(cells: Float64Array, sums: Float64Array, n: number, m: number): void {
    const states = n + 1;
    if (this.before.length < 2 * (m + 1) * states)
      this.before = new Float64Array(4 * (m + 1) * states);
    writeDepartures(this.markov, n, this.departures);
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
    const { before, departures, padded: leaving, far, nulls } = this;
    const { jumps, nullProbability } = this.markov;
    const from = 2 * j * (n + 1);
    const linked = from + n + 1;
    const to = linked + n + 1;
    for (let r = n, sum = 0; r >= 0; r--) {
      leaving[REACH + r] = before[from + r] * departures[3 * r + 1];
      far[r] = sum += before[from + r] * departures[3 * r];
    }
    const staying = nullProbability * cells[j];
    let total = (before[to] = staying * before[from]);
    for (let i = 1, fromBehind = 0; i <= n; i++) {
      if (i >= REACH) fromBehind += before[from + i - REACH] * departures[3 * (i - REACH) + 2];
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
    const { before, after, departures, padded: onward, far, taken, nulls } = this;
    const { jumps, nullProbability } = this.markov;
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
      const leaving = here * departures[3 * r + 1];
      let near = 0;
      for (let k = 1; k < JUMPS - 1; k++) {
        near += jumps[k] * onward[r + k];
        taken[k] += leaving * onward[r + k];
      }
      behind += onward[r];
      const back = behind * departures[3 * r];
      const ahead = r + REACH <= n ? far[r + REACH] * departures[3 * r + 2] : 0;
      taken[0] += here * back;
      taken[JUMPS - 1] += here * ahead;
      unlinked += here * after[r];
      const jumping = jumps[0] * back + near * departures[3 * r + 1] + jumps[JUMPS - 1] * ahead;
      after[r] = jumping + staying * scale * after[r];
    }
    if (nulls) cells[j] = staying * unlinked;
  }
}
