import type { Summary } from './table.js';

/** A model with `standardize` sees (x − mean) / scale, column by column. */
export interface Scaling {
  readonly mean: readonly number[];
  readonly scale: readonly number[];
}

// Without a scaling, the functions below change nothing.

/** A constant column is only centred. */
export function scalingOf({ mean, variance }: Pick<Summary, 'mean' | 'variance'>): Scaling {
  return { mean: Array.from(mean), scale: Array.from(variance, (value) => Math.sqrt(value) || 1) };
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
