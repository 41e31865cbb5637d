import { LIMITS } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { badValue, type Grid, inSlices } from '../../data/grid.js';

/** A bit for each cell, set where it is NaN. A row takes `width` bytes. */
interface Masks {
  readonly bytes: Uint8Array;
  readonly width: number;
}

/** Marks the missing cells, refuses other bad values, and lists the rows that lack any. */
async function findMissing(grid: Grid, { bytes, width }: Masks, task: Task): Promise<Int32Array> {
  const { rows, columns, values } = grid;
  const incomplete = new Int32Array(rows);
  let found = 0;
  await inSlices(grid, task, (first, end) => {
    for (let row = first; row < end; row++) {
      let complete = true;
      for (let d = 0; d < columns; d++) {
        const value = values[row * columns + d];
        if (Math.abs(value) <= LIMITS.magnitude) continue;
        if (!Number.isNaN(value)) throw badValue(row, d, value);
        bytes[row * width + (d >> 3)] |= 1 << (d & 7);
        complete = false;
      }
      if (!complete) incomplete[found++] = row;
    }
  });
  return incomplete.subarray(0, found);
}

/** A radix sort. Unlike a map of the patterns, it needs no more memory when every row has its own. */
async function sortByMask(
  rows: Int32Array,
  { bytes, width }: Masks,
  task: Task,
): Promise<Int32Array> {
  const list = { rows: rows.length, columns: 1 };
  let from = rows;
  let to: Int32Array = new Int32Array(rows.length);
  for (let byte = 0; byte < width; byte++) {
    const starts = new Int32Array(257);
    await inSlices(list, task, (first, end) => {
      for (let i = first; i < end; i++) starts[bytes[from[i] * width + byte] + 1]++;
    });
    for (let key = 1; key < 256; key++) starts[key] += starts[key - 1];
    await inSlices(list, task, (first, end) => {
      for (let i = first; i < end; i++) to[starts[bytes[from[i] * width + byte]]++] = from[i];
    });
    [from, to] = [to, from];
  }
  return from;
}

function haveSameMask({ bytes, width }: Masks, row: number, other: number): boolean {
  for (let byte = 0; byte < width; byte++) {
    if (bytes[row * width + byte] !== bytes[other * width + byte]) return false;
  }
  return true;
}

/** Visits each pattern of missing (NaN) columns once, with all the rows that have it. */
export async function forEachPattern(
  grid: Grid,
  task: Task,
  visit: (rows: Int32Array) => Promise<void>,
): Promise<void> {
  const width = Math.ceil(grid.columns / 8);
  const masks = { bytes: new Uint8Array(grid.rows * width), width };
  const rows = await sortByMask(await findMissing(grid, masks, task), masks, task);
  for (let first = 0, end = 0; first < rows.length; first = end) {
    while (end < rows.length && haveSameMask(masks, rows[first], rows[end])) end++;
    await visit(rows.subarray(first, end));
  }
}
