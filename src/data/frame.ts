import { largest } from '../core/arrays.js';
import type { Summary } from './table.js';

/**
 * The coordinates in which a GPU holds rows: (x − origin) / unit, column by column. Float32 then
 * spends its digits on the differences between rows, and its range suffices for their squares.
 */
export interface Frame {
  readonly origin: Float64Array;
  /** Powers of two, so that scaling rounds nothing. */
  readonly unit: Float64Array;
}

export function frameAround({ mean, variance }: Pick<Summary, 'mean' | 'variance'>): Frame {
  // A constant column borrows a unit, since distances compare the columns' units.
  const fallback = Math.sqrt(largest(variance)) || largest(mean.map(Math.abs)) || 1;
  const unit = variance.map((value) => 2 ** Math.round(Math.log2(Math.sqrt(value) || fallback)));
  return { origin: mean, unit };
}
