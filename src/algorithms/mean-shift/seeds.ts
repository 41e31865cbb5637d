import { concatenate } from '../../core/arrays.js';
import { inSlices } from '../../data/grid.js';
import { pickRows } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { type Cover, cover } from './cover.js';
import { squaredReach } from './pass.js';

export interface Seeds {
  /** Row-major. */
  readonly points: Float64Array;
  /** Each row's point, or −1 for a row of weight 0. Absent where the points are not the rows. */
  readonly ofRow?: Int32Array;
}

/** The different rows, once `snap` has been applied to each value. A hash table finds them. */
async function distinctRows(
  { table, task }: MemoryRows,
  snap: (value: number) => number,
): Promise<Required<Seeds>> {
  const { rows, columns, values, weights } = table;
  const points = new Float64Array(rows * columns);
  const words = new Int32Array(points.buffer);
  const width = 2 * columns;
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows))).fill(-1);
  const ofRow = new Int32Array(rows).fill(-1);
  let size = 0;
  const isNewest = (point: number): boolean => {
    for (let w = 0; w < width; w++)
      if (words[point * width + w] !== words[size * width + w]) return false;
    return true;
  };
  await inSlices(table, task, (first, end) => {
    for (let row = first; row < end; row++) {
      if (weights[row] === 0) continue;
      // Adding 0 turns −0 into 0.
      for (let d = 0; d < columns; d++)
        points[size * columns + d] = snap(values[row * columns + d]) + 0;
      let hash = 0;
      for (let w = 0; w < width; w++) {
        hash = Math.imul(hash ^ words[size * width + w], 0x9e3779b1);
        hash ^= hash >>> 15;
      }
      let slot = hash & (slots.length - 1);
      while (slots[slot] >= 0 && !isNewest(slots[slot])) slot = (slot + 1) % slots.length;
      if (slots[slot] < 0) slots[slot] = size++;
      ofRow[row] = slots[slot];
    }
  });
  return { points: points.slice(0, size * columns), ofRow };
}

/** Equal rows climb alike, so they share a point. */
export function rowSeeds(data: MemoryRows): Promise<Seeds> {
  return distinctRows(data, (value) => value);
}

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** As in scikit-learn, cells whose middle is out of reach may be lost, but not with over this share of the weight. */
const MOST_STRANDED = 0.1;

/** In five or more columns, a cell's middle can be out of reach of all its rows. Some of them then join the seeds. */
async function withStrandedRows(
  data: MemoryRows,
  { points, ofRow }: Required<Seeds>,
  bandwidth: number,
): Promise<Float64Array> {
  const { table, task } = data;
  const { columns, values, weights, totalWeight } = table;
  if (columns < 5) return points;
  const reach = squaredReach(data, bandwidth);
  const isReached = new Uint8Array(points.length / columns);
  await inSlices(table, task, (first, end) => {
    for (let row = first; row < end; row++) {
      const cell = ofRow[row];
      if (cell < 0 || isReached[cell]) continue;
      let squared = 0;
      for (let d = 0; d < columns; d++) {
        squared += (values[row * columns + d] - points[cell * columns + d]) ** 2;
      }
      if (squared <= reach) isReached[cell] = 1;
    }
  });
  const isStranded = (row: number): boolean => isReached[ofRow[row]] === 0;
  const stranded = weights.reduce((sum, weight, row) => (isStranded(row) ? sum + weight : sum), 0);
  if (stranded <= MOST_STRANDED * totalWeight) return points;
  const lacksSeed = (row: number, { nearest }: Cover): boolean =>
    isStranded(row) && nearest.distances[row] > reach;
  const { rows } = await cover(data, points, lacksSeed);
  return concatenate([points, pickRows(table, rows)]);
}

/** As in scikit-learn: a grid about the origin, unless no two rows share a cell of it. */
export async function binSeeds(data: MemoryRows, bandwidth: number): Promise<Seeds> {
  const { columns, weightedRows, weights } = data.table;
  const cells = await distinctRows(data, (value) => roundHalfToEven(value / bandwidth) * bandwidth);
  const someShare =
    cells.points.length < weightedRows * columns || weights.some((weight) => weight >= 2);
  if (!someShare) return { points: (await rowSeeds(data)).points };
  return { points: await withStrandedRows(data, cells, bandwidth) };
}
