import { concatenate } from '../../core/arrays.js';
import { inSlices, valueAt } from '../../data/grid.js';
import { pickRows, type Table } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { type Cover, cover } from './cover.js';
import { squaredReach } from './pass.js';

export interface Seeds {
  /** Row-major. */
  readonly points: Float64Array;
  /** Each row's point, or −1 for a row of weight 0. Absent where the points are not the rows. */
  readonly ofRow?: Int32Array;
}

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** A hash table of rows. With a `cell` above 0, their values are first rounded to multiples of it. */
class RowSet {
  readonly points: Float64Array;
  readonly ofRow: Int32Array;
  size = 0;
  private readonly words: Int32Array;
  /** A point's number plus 1, or 0 for none. */
  private readonly slots: Int32Array;

  constructor(
    private readonly table: Table,
    private readonly cell: number,
  ) {
    const { rows, columns } = table;
    this.points = new Float64Array(rows * columns);
    this.words = new Int32Array(this.points.buffer);
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows)));
    this.ofRow = new Int32Array(rows);
  }

  add(first: number, end: number): void {
    const { points, ofRow, cell } = this;
    const { columns, weights } = this.table;
    for (let row = first; row < end; row++) {
      for (let d = 0; d < columns; d++) {
        const value = valueAt(this.table, row, d);
        // Adding 0 turns −0 into 0.
        points[this.size * columns + d] =
          (cell > 0 ? roundHalfToEven(value / cell) * cell : value) + 0;
      }
      ofRow[row] = weights[row] > 0 ? this.findNewest(2 * columns) : -1;
    }
  }

  /** The point that equals the one written after the last. If there is none, that one is kept. */
  private findNewest(width: number): number {
    const { words, slots } = this;
    const newest = this.size * width;
    let hash = 0;
    for (let w = 0; w < width; w++) {
      hash = Math.imul(hash ^ words[newest + w], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const point = slots[slot] - 1;
      if (point < 0) {
        slots[slot] = this.size + 1;
        return this.size++;
      }
      let w = 0;
      while (w < width && words[point * width + w] === words[newest + w]) w++;
      if (w === width) return point;
    }
  }
}

async function distinctRows({ table, task }: MemoryRows, cell: number): Promise<Required<Seeds>> {
  const set = new RowSet(table, cell);
  await inSlices(table, task, (first, end) => set.add(first, end));
  return { points: set.points.subarray(0, set.size * table.columns), ofRow: set.ofRow };
}

/** Equal rows climb alike, so they share a point. */
export function rowSeeds(data: MemoryRows): Promise<Seeds> {
  return distinctRows(data, 0);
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
  const { columns, weights, totalWeight } = table;
  if (columns < 5) return points;
  const reach = squaredReach(data, bandwidth);
  const isReached = new Uint8Array(points.length / columns);
  await inSlices(table, task, (first, end) => {
    for (let row = first; row < end; row++) {
      const cell = ofRow[row];
      if (cell < 0 || isReached[cell]) continue;
      let squared = 0;
      for (let d = 0; d < columns; d++) {
        squared += (valueAt(table, row, d) - points[cell * columns + d]) ** 2;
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
  const cells = await distinctRows(data, bandwidth);
  const someShare =
    cells.points.length < weightedRows * columns || weights.some((weight) => weight >= 2);
  if (!someShare) return { points: (await rowSeeds(data)).points };
  return { points: await withStrandedRows(data, cells, bandwidth) };
}
