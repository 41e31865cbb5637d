import { columnOf, largest } from '../core/arrays.js';
import { pickRows, type Summary, type Table } from './table.js';

/**
 * The coordinates in which a GPU holds rows: (x − origin) / unit, column by column. Float32 then
 * spends its digits on the differences between rows, and its range suffices for their squares.
 */
export interface Frame {
  readonly origin: Float64Array;
  /** Powers of two, so that scaling rounds nothing. */
  readonly unit: Float64Array;
  /** Whether outliers lie so far out that no unit suits both them and the other rows. */
  readonly tooWide?: boolean;
}

export function frameAround({ mean, variance }: Pick<Summary, 'mean' | 'variance'>): Frame {
  // A constant column borrows a unit, since distances compare the columns' units.
  const fallback = Math.sqrt(largest(variance)) || largest(mean.map(Math.abs)) || 1;
  const unit = variance.map((value) => 2 ** Math.round(Math.log2(Math.sqrt(value) || fallback)));
  return { origin: mean, unit };
}

/** About how many rows decide whether outliers have dragged a column's mean away. */
const SAMPLE_ROWS = 255;

function median(values: Float64Array): number {
  return values.sort()[values.length >>> 1];
}

/** An origin that float32 can hold lets a device subtract it, so one within `leeway` is preferred. */
function inFloat32(origin: number, leeway: number): number {
  const rounded = Math.fround(origin);
  return Math.abs(rounded - origin) <= leeway ? rounded : origin;
}

/** About the mean, or the median where the mean lies so far from most rows that it would blur them. */
export function frameOfRows(table: Table): Frame {
  const { rows, columns, weights, weightedRows, mean, variance } = table;
  const step = Math.ceil(weightedRows / SAMPLE_ROWS);
  const chosen: number[] = [];
  for (let row = 0, seen = 0; row < rows; row++) {
    if (weights[row] > 0 && seen++ % step === 0) chosen.push(row);
  }
  const sample = pickRows(table, chosen);
  const [origin, scale] = [mean.slice(), variance.slice()];
  let tooWide = false;
  for (let d = 0; d < columns; d++) {
    const column = columnOf(sample, d, columns);
    const middle = median(column);
    const spread = median(column.map((value) => Math.abs(value - middle)));
    const isDragged = Math.abs(mean[d] - middle) > 1000 * spread;
    origin[d] = inFloat32(isDragged ? middle : mean[d], spread);
    if (!isDragged) continue;
    // A smaller unit keeps the squared distances between the other rows from underflowing.
    if (spread > 0) scale[d] = Math.max(spread ** 2, variance[d] / 2 ** 48);
    if (spread > 0 && spread ** 2 < 1e-28 * scale[d]) tooWide = true;
  }
  return { ...frameAround({ mean: origin, variance: scale }), tooWide };
}
