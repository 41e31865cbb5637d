import { type Bitext, type Diagonal, type Evidence, lengthOf } from '../../core/alignment.js';
import { LIMITS } from '../../core/limits.js';

/** A table whose entry e has its probability at `values[stride · e]`. */
export interface Lookup {
  readonly entryOf: Int32Array;
  readonly values: Float32Array | Float64Array;
  readonly stride: number;
}

const line = (): Float64Array => new Float64Array(LIMITS.tokens);

/** The cells of one pair at a time. */
export class PairScores {
  /** (nulls + n) × m: each candidate's prior times its probability. */
  cells = new Float64Array(0);
  /** For each generated token, the sum of its cells. */
  readonly sums = line();
  rows = 0;
  m = 0;
  private readonly rising = line();
  private readonly falling = line();
  /** For each generated token, with w the diagonal weight and d the distance: Σw, Σwd, Σwd², Σ cell·d. */
  private readonly moments = [line(), line(), line(), line()];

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
    cells.fill(1, 0, size);
    for (const { entryOf, values, stride } of this.tables) {
      for (let cell = 0; cell < size; cell++)
        cells[cell] *= values[stride * entryOf[firstCell + cell]];
    }
    if (this.diagonal) this.favourDiagonal(this.diagonal);
    sums.fill(0, 0, m);
    for (let row = 0; row < size; row += m) for (let j = 0; j < m; j++) sums[j] += cells[row + j];
  }

  addEvidence(evidence: Evidence, weight: number): void {
    const [total, first, second, observed] = this.moments;
    for (let j = 0; j < this.m; j++) {
      const sum = this.sums[j];
      evidence.logLikelihood += weight * Math.log(sum);
      if (!this.diagonal) continue;
      const real = 1 - (this.bitext.nulls * this.cells[j]) / sum;
      const expected = first[j] / total[j];
      evidence.slope += weight * (real * expected - observed[j] / sum);
      evidence.curvature += weight * real * (second[j] / total[j] - expected * expected);
    }
  }

  private favourDiagonal({ tension, nullProbability }: Diagonal): void {
    const { cells, rising, falling, m } = this;
    const { nulls } = this.bitext;
    const n = this.rows - nulls;
    const [total, first, second, observed] = this.moments;
    for (let j = 0; j < m; j++) {
      rising[j] = Math.exp((tension * (j + 1)) / m);
      falling[j] = 1 / rising[j];
      total[j] = first[j] = second[j] = observed[j] = 0;
    }
    const step = 1 / m;
    for (let i = 1, cell = nulls * m; i <= n; i++) {
      // exp(−λ|a − b|) is e^λa·e^−λb or its inverse, which spares an exponential for each cell.
      const up = Math.exp((tension * i) / n);
      const down = 1 / up;
      const place = i / n;
      for (let j = 0; j < m; j++, cell++) {
        const gap = place - (j + 1) * step;
        const weight = gap < 0 ? up * falling[j] : down * rising[j];
        const distance = Math.abs(gap);
        cells[cell] *= weight;
        total[j] += weight;
        first[j] += weight * distance;
        second[j] += weight * distance * distance;
        observed[j] += cells[cell] * distance;
      }
    }
    const scales = rising;
    for (let j = 0; j < m; j++) {
      scales[j] = (1 - nullProbability) / total[j];
      observed[j] *= scales[j];
      if (nulls) cells[j] *= nullProbability;
    }
    for (let row = nulls * m; row < this.rows * m; row += m) {
      for (let j = 0; j < m; j++) cells[row + j] *= scales[j];
    }
  }
}
