import type { Block, CenterSums, Centers, Moments } from '../../core/jobs.js';

type Cells = Pick<Block, 'columns' | 'values'>;

/** Σp and Σp(x − centre), for each centre, while rows are added. A gap adds nothing to the latter. */
export class CenterSummer {
  readonly sums: CenterSums;
  private readonly missed: Float64Array;

  constructor(
    protected readonly block: Cells,
    protected readonly centers: Float64Array,
  ) {
    const weight = new Float64Array(centers.length / block.columns);
    this.sums = { weight, deviation: new Float64Array(centers.length) };
    this.missed = new Float64Array(centers.length);
  }

  /** Counts row i towards centre k, with the weighted share p. */
  add(i: number, k: number, p: number): void {
    const { columns, values } = this.block;
    const { weight, deviation } = this.sums;
    weight[k] += p;
    for (let d = 0; d < columns; d++) {
      const gap = values[i * columns + d] - this.centers[k * columns + d];
      if (Number.isNaN(gap)) this.missed[k * columns + d] += p;
      else deviation[k * columns + d] += p * gap;
    }
  }

  sumsFor({ countsGaps }: Centers): CenterSums {
    return { ...this.sums, ...(countsGaps && { missed: this.missed }) };
  }
}

/** The same with Σpδδᵀ, or its diagonal. */
export class MomentSummer extends CenterSummer {
  readonly scatter: Float64Array;
  private readonly gaps: Float64Array;

  constructor(
    block: Cells,
    anchors: Float64Array,
    private readonly dense: boolean,
    /** Only the first so many columns get a scatter. */
    private readonly width: number = block.columns,
  ) {
    super(block, anchors);
    this.scatter = new Float64Array(anchors.length * (dense ? block.columns : 1));
    this.gaps = new Float64Array(block.columns);
  }

  override add(i: number, k: number, p: number): void {
    const { scatter, gaps, centers, dense } = this;
    const { columns, values } = this.block;
    super.add(i, k, p);
    for (let a = 0, own = k * columns; a < this.width; a++, own++) {
      gaps[a] = values[i * columns + a] - centers[own] || 0;
      const weighted = p * gaps[a];
      if (!dense) scatter[own] += weighted * gaps[a];
      else for (let b = 0; b <= a; b++) scatter[own * columns + b] += weighted * gaps[b];
    }
  }

  moments(): Moments {
    const { scatter, dense } = this;
    const { columns } = this.block;
    for (let first = 0; dense && first < scatter.length; first += columns * columns) {
      for (let a = 0; a < columns; a++) {
        for (let b = 0; b < a; b++) {
          scatter[first + b * columns + a] = scatter[first + a * columns + b];
        }
      }
    }
    return { ...this.sums, scatter };
  }
}
