// Makes the filled table. It is loaded once a table has gaps.
import { largest, range, roundUp } from '../core/arrays.js';
import type { Task } from '../core/task.js';
import { type Filling, MARK } from './filled.js';
import type { Frame } from './frame.js';
import { inSlices } from './grid.js';
import type { Table } from './table.js';

/** Up to this width, the tuned shaders take any number of clusters, and leave none to portable kernels. */
const WIDEST_TUNED = 1024;

/** Centres need a column of zeros, but for the tuned shaders. Those read whole vectors fastest. */
function widthFor(used: number, isTuned: boolean): number {
  return isTuned ? roundUp(used > WIDEST_TUNED ? used + 1 : used, 4) : used + 1;
}

function hasGap({ columns, values }: Table, d: number, first: number, end: number): boolean {
  for (let at = first * columns + d; at < end * columns; at += columns) {
    if (Number.isNaN(values[at])) return true;
  }
  return false;
}

/** A column is searched only as far as its first gap. */
async function columnsWithGaps(table: Table, task: Task): Promise<number[]> {
  const found = new Uint8Array(table.columns);
  await inSlices(table, task, (first, end) => {
    for (let d = 0; d < found.length; d++) found[d] ||= Number(hasGap(table, d, first, end));
  });
  return range(table.columns).filter((d) => found[d]);
}

async function leastSeenOf(table: Table, { unit }: Frame, task: Task): Promise<number> {
  const { columns, values, weights, variance } = table;
  const order = range(columns)
    .filter((d) => variance[d] > 0)
    .sort((a, b) => unit[b] - unit[a]);
  let last = 0;
  await inSlices(table, task, (first, end) => {
    for (let row = first; row < end; row++) {
      let i = 0;
      while (i < order.length && Number.isNaN(values[row * columns + order[i]])) i++;
      if (i > last && i < order.length && weights[row] > 0) last = i;
    }
  });
  return unit[order[last]] / unit[order[0]] || 1;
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
  const marks = Float64Array.from(marked, (d) => MARK * unit[d]);
  return { table, fill, marked, marks, leastSeen: await leastSeenOf(table, own, task), frame };
}

/** Writes the rows from `first` to `end`. `markOf` tells which mark is each column's. */
function fillRows(
  filled: Table['values'],
  { table: { columns, values }, fill, marks, frame }: Filling,
  markOf: Int32Array,
  first: number,
  end: number,
): void {
  const width = frame.origin.length;
  for (let row = first, from = first * columns; row < end; row++) {
    const to = row * width;
    for (let d = 0; d < columns; d++) {
      const value = values[from++];
      if (Number.isNaN(value)) {
        filled[to + d] = fill[d];
        filled[to + columns + markOf[d]] = marks[markOf[d]];
      } else filled[to + d] = value;
    }
  }
}

export async function filledTable(filling: Filling, task: Task): Promise<Table> {
  const { table, marked, frame } = filling;
  const { rows, columns, weights, weightedRows, totalWeight } = table;
  const width = frame.origin.length;
  const filled = new (isNarrow(table, frame) ? Float32Array : Float64Array)(rows * width);
  const markOf = Int32Array.from(range(columns), (d) => marked.indexOf(d));
  await inSlices(table, task, (first, end) => fillRows(filled, filling, markOf, first, end));
  // No pass reads the moments.
  const moments = { mean: frame.origin, variance: frame.unit };
  return { rows, columns: width, values: filled, weights, weightedRows, totalWeight, ...moments };
}
