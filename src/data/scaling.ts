import type { Summary } from './table.js';

/** A model with `standardize` sees (x − mean) / scale, column by column. */
export interface Scaling {
  readonly mean: readonly number[];
  readonly scale: readonly number[];
}

// Without a scaling, the functions below change nothing.

type Moments = Pick<Summary, 'mean' | 'variance'>;

/** Values such as 0.3 and 0.1 + 0.2 differ by less than this share of their size. */
const ROUNDING = 4 * Number.EPSILON;

/** The variances of rows in these units, with 0 for a column that is constant but for rounding. */
export function realVariances({ mean, variance }: Moments, scaling?: Scaling): Float64Array {
  const { mean: shift = [], scale = [] } = scaling ?? {};
  return variance.map((value, d) => {
    const size = Math.abs(mean[d] + (shift[d] / scale[d] || 0));
    return Math.sqrt(value) > ROUNDING * size ? value : 0;
  });
}

/** A constant column is only centred. */
export function scalingOf(moments: Moments): Scaling {
  const scale = Array.from(realVariances(moments), (value) => Math.sqrt(value) || 1);
  return { mean: Array.from(moments.mean), scale };
}

/** Scales rows of `columns` values. */
export function scaleInPlace(
  values: Float64Array | number[],
  columns: number,
  scaling?: Scaling,
): void {
  if (!scaling) return;
  const { mean, scale } = scaling;
  const width = Math.min(columns, mean.length);
  for (let at = 0; at < values.length; at += columns) {
    for (let d = 0; d < width; d++) values[at + d] = (values[at + d] - mean[d]) / scale[d];
  }
}

/** Points in the data's units, as the model sees them. */
export function scaled(points: Float64Array, scaling?: Scaling): Float64Array {
  if (!scaling) return points;
  const copy = points.slice();
  scaleInPlace(copy, scaling.mean.length, scaling);
  return copy;
}

/** The reverse of `scaled`. */
export function unscaled(points: Float64Array, scaling?: Scaling): Float64Array {
  if (!scaling) return points;
  const { mean, scale } = scaling;
  return points.map((value, at) => value * scale[at % mean.length] + mean[at % mean.length]);
}

/** By how much a log density in the scaled units exceeds that in the data's: for a whole row, or for `rows` on average. */
export function logStretch(scaling?: Scaling, rows?: Summary): number {
  const shareOf = (d: number): number => (rows?.observed ? rows.observed[d] / rows.totalWeight : 1);
  return scaling?.scale.reduce((sum, scale, d) => sum + shareOf(d) * Math.log(scale), 0) ?? 0;
}
