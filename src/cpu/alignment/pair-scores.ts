import { type Bitext, type Diagonal, type Evidence, lengthOf } from '../../core/alignment.js';
import { LIMITS } from '../../core/limits.js';

/** A table whose entry e has its probability at `values[e << shift]`. */
export interface Lookup {
  readonly entryOf: Int32Array;
  readonly values: Float32Array | Float64Array;
  readonly shift: 0 | 1;
}

const line = (): Float64Array => new Float64Array(LIMITS.tokens);

function lookUp(
  { entryOf, values, shift }: Lookup,
  firstCell: number,
  cells: Float64Array,
  size: number,
): void {
  for (let cell = 0; cell < size; cell++)
    cells[cell] = values[entryOf[(firstCell + cell) | 0] << shift];
}

function multiplyBy(
  { entryOf, values, shift }: Lookup,
  firstCell: number,
  cells: Float64Array,
  size: number,
): void {
  for (let cell = 0; cell < size; cell++)
    cells[cell] *= values[entryOf[(firstCell + cell) | 0] << shift];
}

/** The cells of one pair at a time. */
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

  constructor(
    private readonly bitext: Bitext,
    private readonly tables: readonly Lookup[],
    private readonly diagonal?: Diagonal,
  ) {}

  /** Scores a pair whose cells begin at `firstCell` in the tables' indices. */
  load(pair: number, firstCell: number): void {
    const { given, generated, nulls } = this.bitext;
    const m = (this.m = lengthOf(generated, pair));
    const rows = (this.rows = nulls + lengthOf(given, pair));
    const size = rows * m;
    if (this.cells.length < size) this.cells = new Float64Array(2 * size);
    const { cells, sums } = this;
    this.tables.forEach((table, k) => {
      (k === 0 ? lookUp : multiplyBy)(table, firstCell, cells, size);
    });
    if (this.diagonal) {
      this.favourDiagonal(this.diagonal);
      return;
    }
    sums.fill(0, 0, m);
    for (let row = 0; row < size; row += m) for (let j = 0; j < m; j++) sums[j] += cells[row + j];
  }

  addEvidence(evidence: Evidence, weight: number): void {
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
