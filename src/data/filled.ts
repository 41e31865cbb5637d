import type { Frame } from './frame.js';
import type { Table } from './table.js';

/**
 * A table with gaps, made complete for the passes that know none. Each gap holds its column's `fill`.
 * After the table's own columns come a mark for each column with gaps, and then any columns of zeros.
 */
export interface Filling {
  /** The table itself. */
  readonly table: Table;
  readonly fill: Float64Array;
  /** The columns with gaps. */
  readonly marked: readonly number[];
  /** What each of their marks holds in a row with that gap. In other rows it is 0. */
  readonly marks: Float64Array;
  /** The largest unit in which the worst-off row has a value, as a share of the largest of all. */
  readonly leastSeen: number;
  /** That of the filled table. */
  readonly frame: Frame;
}

/** A mark, in its column's unit. */
export const MARK = 2;

/** K×D entries, with room after each row for those of the marks and the zeros. */
export function withMarks(entries: Float64Array, { fill, frame }: Filling): Float64Array {
  const [columns, width] = [fill.length, frame.origin.length];
  const wide = new Float64Array((entries.length / columns) * width);
  for (let from = 0, to = 0; from < entries.length; from += columns, to += width) {
    for (let d = 0; d < columns; d++) wide[to + d] = entries[from + d];
  }
  return wide;
}
