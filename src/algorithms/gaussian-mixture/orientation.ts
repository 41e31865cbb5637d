import { concatenate, dot, range, rowOf, total } from '../../core/arrays.js';
import { symmetric } from '../../core/triangular.js';
import { type Constraint, logVolumes, pooled } from './volume-and-shape.js';

// A covariance is Σ = A·Λ·Aᵀ, for orthogonal axes A and the variances Λ along them. The axes are found
// by turning two at a time: Jacobi's method for one matrix, and Flury and Gautschi's (1986) for several.

/** Jacobi's method needs far fewer. Shared axes go on in the next M-step from where they stopped. */
const MOST_SWEEPS = 24;

/** A sweep that gains less log-likelihood than this, for each row and column, is the last. */
const LEAST_GAIN = 1e-10;

/** Some symmetric matrices, as seen from axes that turn. */
class Axes {
  /** One axis in each row. */
  private readonly directions: Float64Array;
  private readonly matrices: Float64Array[];

  constructor(
    matrices: Float64Array,
    private readonly columns: number,
  ) {
    const area = columns * columns;
    this.directions = symmetric(columns, (i, j) => Number(i === j));
    this.matrices = range(matrices.length / area).map((m) => rowOf(matrices, m, area).slice());
  }

  /** Each matrix's variances along the axes. Rounding may take that of a flat direction to 0, or past it. */
  get variances(): Float64Array {
    const { matrices, columns } = this;
    return new Float64Array(matrices.length * columns).map((_, at) => {
      const matrix = matrices[Math.floor(at / columns)];
      return Math.abs(matrix[(at % columns) * (columns + 1)]) || Number.EPSILON * matrix[0];
    });
  }

  /** Turns each pair of axes so that the first has the most variance of the matrices, weighted. */
  sweep(weightOf: (m: number, i: number, j: number) => number): void {
    const { matrices, columns } = this;
    for (let i = 0; i < columns; i++) {
      for (let j = i + 1; j < columns; j++) {
        let across = 0;
        let lead = 0;
        for (let m = 0; m < matrices.length; m++) {
          const weight = weightOf(m, i, j);
          across += weight * matrices[m][i * columns + j];
          lead += weight * (matrices[m][i * columns + i] - matrices[m][j * columns + j]);
        }
        const angle = Math.atan2(2 * across, lead) / 2;
        const cos = Math.cos(angle);
        const sin = Math.sin(angle);
        this.turn(this.directions, i * columns, j * columns, 1, cos, sin);
        for (const matrix of matrices) {
          this.turn(matrix, i * columns, j * columns, 1, cos, sin);
          this.turn(matrix, i, j, columns, cos, sin);
        }
      }
    }
  }

  /** Makes them the eigenvectors of the last matrix, from its largest eigenvalue down. */
  alignWithLast(): this {
    const last = this.matrices.length - 1;
    untilSettled(() => {
      this.sweep((m) => Number(m === last));
      return total(rowOf(this.variances, last, this.columns).map(Math.log)) / this.columns;
    });
    return this;
  }

  /** Forgets the last matrix. */
  pop(): this {
    this.matrices.pop();
    return this;
  }

  /** The matrix that has these variances along the axes. */
  covariance(variances: Float64Array): Float64Array {
    const { directions, columns } = this;
    return symmetric(columns, (a, b) => {
      let sum = 0;
      for (let d = 0; d < columns; d++) {
        sum += variances[d] * directions[d * columns + a] * directions[d * columns + b];
      }
      return sum;
    });
  }

  /** Mixes two rows, or two columns, which begin at `a` and `b`. */
  private turn(
    values: Float64Array,
    a: number,
    b: number,
    step: number,
    cos: number,
    sin: number,
  ): void {
    for (let d = 0; d < this.columns; d++, a += step, b += step) {
      const first = values[a];
      values[a] = cos * first + sin * values[b];
      values[b] = cos * values[b] - sin * first;
    }
  }
}

/** Repeats a sweep, which returns the cost that it lowers. */
function untilSettled(sweep: () => number): void {
  for (let sweeps = 0, before = Infinity; sweeps < MOST_SWEEPS; sweeps++) {
    const cost = sweep();
    if (!(before - cost > LEAST_GAIN)) return;
    before = cost;
  }
}

/** The M×D×D covariances, from the components' sizes and own spreads, and the covariances before. */
export type Update = (
  sizes: Float64Array,
  own: Float64Array,
  before?: Float64Array,
) => Float64Array;

const columnsOf = (sizes: Float64Array, own: Float64Array): number =>
  Math.sqrt(own.length / sizes.length);

/** Each component keeps its own eigenvectors, and the constraint applies to the sorted eigenvalues. */
export function alongOwnAxes(constraint: Constraint): Update {
  return (sizes, own) => {
    const columns = columnsOf(sizes, own);
    const all = range(sizes.length).map((m) =>
      new Axes(rowOf(own, m, columns * columns), columns).alignWithLast(),
    );
    const variances = constraint(sizes, concatenate(all.map((axes) => axes.variances)));
    return concatenate(all.map((axes, m) => axes.covariance(rowOf(variances, m, columns))));
  };
}

/**
 * The axes lower Σ n·tr(A·Λ⁻¹·Aᵀ·S), and the variances follow them, in turns. That sum may have several
 * minima, so the axes start as they were before, and the likelihood cannot fall.
 */
export function alongSharedAxes(constraint: Constraint): Update {
  return (sizes, own, before = own) => {
    const columns = columnsOf(sizes, own);
    const axes = new Axes(concatenate([own, pooled(sizes, before)]), columns).alignWithLast().pop();
    let variances = constraint(sizes, axes.variances);
    untilSettled(() => {
      axes.sweep(
        (m, i, j) => sizes[m] / variances[m * columns + j] - sizes[m] / variances[m * columns + i],
      );
      variances = constraint(sizes, axes.variances);
      return dot(sizes, logVolumes(sizes, variances)) / total(sizes);
    });
    return concatenate(
      range(sizes.length).map((m) => axes.covariance(rowOf(variances, m, columns))),
    );
  };
}
