import { LIMITS } from '../../../core/limits.js';
import { ForwardBackward } from './forward-backward.js';
import {
  type Bitext,
  type Diagonal,
  type Evidence,
  emptyColumns,
  lengthOf,
  type Prior,
  waysOf,
} from './types.js';

/** A table whose entry e has its probability at `values[e * stride]`. */
export interface Lookup {
  readonly entryOf: Int32Array;
  readonly values: Float32Array | Float64Array;
  readonly stride: number;
}

const line = (): Float64Array => new Float64Array(LIMITS.tokens);

/** The cells of one pair at a time, in one direction. */
export class PairScores {
  /** (nulls + n) × m: each candidate's prior times its probability. */
  cells = new Float64Array(0);
  /** For each generated token, the sum of its cells. */
  readonly sums = line();
  rows = 0;
  m = 0;
  private readonly falloffs = line();
  /** For each generated token, under the prior: the mean distance and its variance. Then Σ cell·distance. */
  private readonly moments = [line(), line(), line()];

  private readonly bitext: Bitext;
  private readonly diagonal?: Diagonal;
  private readonly chain?: ForwardBackward;
  /** Where the pair's first cell is in the tables' indices, and the steps to the next row and token. */
  private first = 0;
  private down = 0;
  private across = 0;

  /** `way` is 1 for the opposite direction of a mutual bitext. */
  constructor(
    shared: Bitext,
    private readonly way: number,
    private readonly tables: readonly Lookup[],
    { diagonal, markov }: Prior,
  ) {
    this.bitext = waysOf(shared)[way];
    this.diagonal = diagonal;
    this.chain = markov && new ForwardBackward(markov, shared.nulls);
  }

  /** Scores a pair whose cells begin at `firstCell` in the tables' indices. */
  load(pair: number, firstCell: number): void {
    const { given, generated, nulls } = this.bitext;
    const m = (this.m = lengthOf(generated, pair));
    const rows = (this.rows = nulls + lengthOf(given, pair));
    const size = rows * m;
    if (this.cells.length < size) this.cells = new Float64Array(2 * size);
    const { cells, sums } = this;
    const skipped = emptyColumns(this.bitext);
    [this.down, this.across] = this.way === 0 ? [m + skipped, 1] : [1, rows];
    this.first = firstCell + skipped * this.across;
    cells.fill(1, 0, size);
    for (const table of this.tables) this.multiplyBy(table);
    if (this.chain) {
      this.chain.weigh(cells, sums, rows - nulls, m);
      return;
    }
    if (this.diagonal) {
      this.favourDiagonal(this.diagonal);
      return;
    }
    sums.fill(0, 0, m);
    for (let row = 0; row < size; row += m) for (let j = 0; j < m; j++) sums[j] += cells[row + j];
  }

  /** Adds the first `rows` rows' posteriors to counts that lie `offset` after the probabilities. */
  addCounts(
    { entryOf, values, stride }: Lookup,
    offset: number,
    rows: number,
    weight: number,
  ): void {
    const { cells, m, across } = this;
    for (let row = 0; row < rows; row++) {
      for (let j = 0, at = this.first + row * this.down; j < m; j++, at += across)
        values[entryOf[at] * stride + offset] += weight * cells[row * m + j];
    }
  }

  /** Turns the cells into posteriors. */
  normalize(): void {
    const { cells, sums, m, falloffs: shares } = this;
    for (let j = 0; j < m; j++) shares[j] = 1 / sums[j];
    for (let row = 0; row < this.rows * m; row += m)
      for (let j = 0; j < m; j++) cells[row + j] *= shares[j];
  }

  /** Gives each link, in both directions, the product of its two posteriors. */
  agreeWith(opposite: PairScores): void {
    const { cells, m } = this;
    const { cells: others, m: n } = opposite;
    const { nulls } = this.bitext;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < m; j++) {
        const other = (j + nulls) * n + i;
        others[other] = cells[(i + nulls) * m + j] *= others[other];
      }
    }
  }

  addEvidence(evidence: Evidence, weight: number): void {
    this.chain?.addJumps(evidence.jumps, weight);
    const [mean, variance, observed] = this.moments;
    for (let j = 0; j < this.m; j++) {
      const sum = this.sums[j];
      evidence.logLikelihood += weight * Math.log(sum);
      if (!this.diagonal) continue;
      const real = 1 - (this.bitext.nulls * this.cells[j]) / sum;
      evidence.slope += weight * (real * mean[j] - observed[j] / sum);
      evidence.curvature += weight * real * variance[j];
    }
  }

  private multiplyBy({ entryOf, values, stride }: Lookup): void {
    const { cells, m, across } = this;
    for (let row = 0; row < this.rows; row++) {
      for (let j = 0, at = this.first + row * this.down; j < m; j++, at += across)
        cells[row * m + j] *= values[entryOf[at] * stride];
    }
  }

  /** Multiplies the cells by the diagonal prior, and sums them. */
  private favourDiagonal({ tension, nullProbability }: Diagonal): void {
    const { cells, sums, falloffs, m } = this;
    const { nulls } = this.bitext;
    const n = this.rows - nulls;
    const step = 1 / n;
    const [mean, variance, observed] = this.moments;
    // On each side of the diagonal the weights are a geometric series, so one exponential serves.
    const ratio = Math.exp(-tension * step);
    for (let j = 0; j < m; j++) {
      const place = (j + 1) / m;
      const below = Math.floor(((j + 1) * n) / m);
      let total = 0;
      let first = 0;
      let second = 0;
      let real = 0;
      let moment = 0;
      let weight = Math.exp(-tension * (place - below * step));
      const beyond = ratio / weight;
      for (let i = below - 1; i >= 0; i--, weight *= ratio) falloffs[i] = weight;
      for (let i = below, rest = beyond; i < n; i++, rest *= ratio) falloffs[i] = rest;
      for (let i = 0; i < n; i++) total += falloffs[i];
      const scale = (1 - nullProbability) / total;
      for (
        let i = 0, cell = nulls * m + j, gap = step - place;
        i < n;
        i++, cell += m, gap += step
      ) {
        const distance = Math.abs(gap);
        const falloff = falloffs[i];
        const score = cells[cell] * falloff * scale;
        cells[cell] = score;
        real += score;
        moment += score * distance;
        first += falloff * distance;
        second += falloff * distance * distance;
      }
      if (nulls) cells[j] *= nullProbability;
      sums[j] = real + nulls * cells[j];
      observed[j] = moment;
      mean[j] = first / total;
      variance[j] = second / total - mean[j] * mean[j];
    }
  }
}
