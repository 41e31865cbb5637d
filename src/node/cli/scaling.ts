import { type FlatRows, rowCount } from '../files/data-file.js';

/** A model of standardized columns sees (x − mean) / scale. */
export interface Scaling {
  readonly mean: number[];
  readonly scale: number[];
}

/** Each column's weighted mean and standard deviation, by Welford's updates. */
export class StandardScaler {
  private weight = 0;
  private readonly mean: Float64Array;
  private readonly squares: Float64Array;

  constructor(columns: number) {
    this.mean = new Float64Array(columns);
    this.squares = new Float64Array(columns);
  }

  partialFit(rows: FlatRows): this {
    const { data, columns, sampleWeight } = rows;
    const { mean, squares } = this;
    for (let row = 0; row < rowCount(rows); row++) {
      const weight = sampleWeight?.[row] ?? 1;
      if (weight === 0) continue;
      this.weight += weight;
      const share = weight / this.weight;
      for (let d = 0; d < columns; d++) {
        const value = data[row * columns + d];
        const step = value - mean[d];
        mean[d] += share * step;
        squares[d] += weight * step * (value - mean[d]);
      }
    }
    return this;
  }

  /** A constant column is only centred. */
  get scaling(): Scaling {
    const scale = Array.from(this.squares, (sum) => Math.sqrt(sum / this.weight) || 1);
    return { mean: Array.from(this.mean), scale };
  }
}

export function scaleInPlace({ data, columns }: FlatRows, { mean, scale }: Scaling): void {
  for (let at = 0; at < data.length; at += columns) {
    for (let d = 0; d < columns; d++) data[at + d] = (data[at + d] - mean[d]) / scale[d];
  }
}

export function scaled({ data, columns }: FlatRows, scaling: Scaling | null): FlatRows {
  if (!scaling) return { data, columns };
  const copy = { data: data.slice(), columns };
  scaleInPlace(copy, scaling);
  return copy;
}

/** A value of column `d`, back in the file's units. */
export function unscaled(value: number, d: number, scaling: Scaling | null): number {
  return scaling ? value * scaling.scale[d] + scaling.mean[d] : value;
}
