import { eachDirection, emptyColumns, lengthOf, type PairBatch } from '../corpus/bitext.js';
import { MAX_TOKENS } from '../corpus/limits.js';
import { ForwardBackward } from './forward-backward.js';
import type { AlignmentPrior, AlignmentStatistics, CellLookup, DiagonalPrior } from './types.js';

const line = (): Float64Array => new Float64Array(MAX_TOKENS);

/** Scores the cells of one pair at a time, in one direction. */
export class PairScores {
  /** A (nulls + n) × m matrix of each link's prior times its probability. */
  cells = new Float64Array(0);
  /** For each generated token, the sum of its cells. */
  readonly sums = line();
  rows = 0;
  m = 0;
  private readonly falloffs = line();
  /**
   * For each generated token, the mean and variance of the distance from the diagonal under the
   * prior.
   */
  private readonly mean = line();
  private readonly variance = line();
  /** For each generated token, the sum of its cells times their distances from the diagonal. */
  private readonly observed = line();

  private readonly batch: PairBatch;
  private readonly diagonal?: DiagonalPrior;
  private readonly hmm?: ForwardBackward;
  /** Where the pair's first cell is in the tables' indices, and the steps to the next row and token. */
  private first = 0;
  private down = 0;
  private across = 0;

  /** `direction` is 0, or 1 for the opposite direction of joint training. */
  constructor(
    shared: PairBatch,
    private readonly direction: number,
    private readonly tables: readonly CellLookup[],
    { diagonal, markov }: AlignmentPrior,
  ) {
    this.batch = eachDirection(shared)[direction];
    this.diagonal = diagonal;
    this.hmm = markov && new ForwardBackward(markov, shared.nulls);
  }

  /** Scores a pair whose cells begin at `firstCell` in the tables' indices. */
  load(pair: number, firstCell: number): void {
    const { given, generated, nulls } = this.batch;
    const m = (this.m = lengthOf(generated, pair));
    const rows = (this.rows = nulls + lengthOf(given, pair));
    const size = rows * m;
    if (this.cells.length < size) this.cells = new Float64Array(2 * size);
    const { cells, sums } = this;
    const skipped = emptyColumns(this.batch);
    [this.down, this.across] = this.direction === 0 ? [m + skipped, 1] : [1, rows];
    this.first = firstCell + skipped * this.across;
    cells.fill(1, 0, size);
    for (const table of this.tables) this.multiplyBy(table);
    if (this.hmm) this.hmm.weigh(cells, sums, rows - nulls, m);
    else if (this.diagonal) this.favourDiagonal(this.diagonal);
    else {
      sums.fill(0, 0, m);
      for (let row = 0; row < size; row += m) for (let j = 0; j < m; j++) sums[j] += cells[row + j];
    }
  }

  /**
   * Adds the posteriors of the first `rows` rows to their entries' counts. A count lies `offset`
   * places after its entry's probability.
   */
  addCounts(
    { entryOf, values, stride }: CellLookup,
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

  /** Writes what `addCounts` would add, at each cell's place in its batch. */
  writeCounts(counts: Float64Array, rows: number, weight: number): void {
    const { cells, m, across } = this;
    const first = this.first - this.batch.firstCell;
    for (let row = 0; row < rows; row++) {
      for (let j = 0, at = first + row * this.down; j < m; j++, at += across)
        counts[at] = weight * cells[row * m + j];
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
    const { nulls } = this.batch;
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < m; j++) {
        const other = (j + nulls) * n + i;
        others[other] = cells[(i + nulls) * m + j] *= others[other];
      }
    }
  }

  addStatistics(statistics: AlignmentStatistics, weight: number): void {
    this.hmm?.addJumps(statistics.jumps, weight);
    const { mean, variance, observed } = this;
    for (let j = 0; j < this.m; j++) {
      const sum = this.sums[j];
      statistics.logLikelihood += weight * Math.log(sum);
      if (!this.diagonal) continue;
      const real = 1 - (this.batch.nulls * this.cells[j]) / sum;
      statistics.slope += weight * (real * mean[j] - observed[j] / sum);
      statistics.curvature += weight * real * variance[j];
    }
  }

  private multiplyBy({ entryOf, values, stride }: CellLookup): void {
    const { cells, m, across } = this;
    for (let row = 0; row < this.rows; row++) {
      for (let j = 0, at = this.first + row * this.down; j < m; j++, at += across)
        cells[row * m + j] *= values[entryOf[at] * stride];
    }
  }

  /** Multiplies the cells by the diagonal prior, and sums them. */
  private favourDiagonal({ tension, nullProbability }: DiagonalPrior): void {
    const { cells, sums, falloffs, m } = this;
    const { nulls } = this.batch;
    const n = this.rows - nulls;
    const step = 1 / n;
    const { mean, variance, observed } = this;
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
