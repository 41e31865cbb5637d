import { largest, range, roundUp } from '../core/arrays.js';
import type { Task } from '../core/task.js';
import type { Frame } from './frame.js';
import { inSlices } from './grid.js';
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
  /** That of the filled table. */
  readonly frame: Frame;
}

/** A mark, in its column's unit. */
export const MARK = 2;

/** Up to this width, the tuned shaders take any number of clusters, and leave none to portable kernels. */
const WIDEST_TUNED = 1024;

/** Centres need a column of zeros, but for the tuned shaders. Those read whole vectors fastest. */
function widthFor(used: number, isTuned: boolean): number {
  return isTuned ? roundUp(used > WIDEST_TUNED ? used + 1 : used, 4) : used + 1;
}

async function columnsWithGaps(table: Table, task: Task): Promise<number[]> {
  const { columns, values } = table;
  const hasGap = new Uint8Array(columns);
  await inSlices(table, task, (first, end) => {
    for (let at = first * columns; at < end * columns; at += columns) {
      for (let d = 0; d < columns; d++) if (Number.isNaN(values[at + d])) hasGap[d] = 1;
    }
  });
  return range(columns).filter((d) => hasGap[d]);
}

/** Whether the filled table can be float32 as well. */
function isNarrow({ values }: Table, { unit }: Frame): boolean {
  return values instanceof Float32Array && unit.every((one) => one < 1e30 && one > 1e-30);
}

export async function fillingOf(
  table: Table,
  own: Frame,
  isTuned: boolean,
  task: Task,
): Promise<Filling> {
  const { columns } = table;
  const { origin, unit } = own;
  const marked = await columnsWithGaps(table, task);
  const wide = new Float64Array(widthFor(columns + marked.length, isTuned));
  const frame = {
    ...own,
    origin: wide.map((_, d) => origin[d] ?? 0),
    unit: wide.map((_, d) => unit[d] ?? unit[marked[d - columns]] ?? largest(unit)),
  };
  const fill = isNarrow(table, frame) ? origin.map(Math.fround) : origin;
  return { table, fill, marked, marks: Float64Array.from(marked, (d) => MARK * unit[d]), frame };
}

export async function filledTable(filling: Filling, task: Task): Promise<Table> {
  const { table, fill, marked, marks, frame } = filling;
  const { rows, columns, values, weights, weightedRows, totalWeight } = table;
  const width = frame.origin.length;
  const filled = new (isNarrow(table, frame) ? Float32Array : Float64Array)(rows * width);
  await inSlices(table, task, (first, end) => {
    for (
      let from = first * columns, to = first * width;
      to < end * width;
      from += columns, to += width
    ) {
      for (let d = 0; d < columns; d++) filled[to + d] = values[from + d];
      for (let g = 0; g < marked.length; g++) {
        if (!Number.isNaN(values[from + marked[g]])) continue;
        filled[to + marked[g]] = fill[marked[g]];
        filled[to + columns + g] = marks[g];
      }
    }
  });
  // No pass reads the moments.
  const moments = { mean: frame.origin, variance: frame.unit };
  return { rows, columns: width, values: filled, weights, weightedRows, totalWeight, ...moments };
}

/** K×D entries, with room after each row for those of the marks and the zeros. */
export function withMarks(entries: Float64Array, { fill, frame }: Filling): Float64Array {
  const [columns, width] = [fill.length, frame.origin.length];
  const wide = new Float64Array((entries.length / columns) * width);
  for (let from = 0, to = 0; from < entries.length; from += columns, to += width) {
    for (let d = 0; d < columns; d++) wide[to + d] = entries[from + d];
  }
  return wide;
}
