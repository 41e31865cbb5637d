import { range } from '../../core/arrays.js';
import { uniformAt } from '../../core/random.js';
import { pickRows } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { centersOf, findNearest, type Nearest } from '../shared/distances.js';

const FIRST_ROUND = 16;

export interface Cover {
  /** The rows that were added. In `nearest`, they are numbered after the given points. */
  readonly rows: number[];
  readonly nearest: Nearest;
}

/** One row from each of `amount` equal stretches, at a place that no period in the data can match. */
function spreadOver(rows: number[], amount: number): number[] {
  if (rows.length <= amount) return rows;
  const stretch = Math.floor(rows.length / amount);
  return range(amount).map((i) => {
    const first = Math.floor((i * rows.length) / amount);
    return rows[first + Math.floor(stretch * uniformAt(rows.length, i))];
  });
}

/**
 * Adds rows to `points`, round by round, until no row is badly served by its nearest point or `most`
 * have been added. Each round draws from the rows that are badly served, and measures only those drawn.
 */
export async function cover(
  data: MemoryRows,
  points: Float64Array,
  isBadlyServed: (row: number, soFar: Cover) => boolean,
  most = Infinity,
): Promise<Cover> {
  const { table } = data;
  const given = centersOf(points, table.columns);
  const soFar: Cover = { rows: [], nearest: await findNearest(data, given) };
  const { rows, nearest } = soFar;
  let waiting = range(table.rows).filter((row) => table.weights[row] > 0);
  while (rows.length < most) {
    const wanting = waiting.filter((row) => isBadlyServed(row, soFar));
    if (wanting.length === 0) break;
    // Powers of two keep the number of compiled kernels small.
    const size = Math.max(FIRST_ROUND, 2 ** Math.floor(Math.log2(rows.length / 4)));
    const fresh = spreadOver(wanting, Math.min(size, most - rows.length));
    const repeated = pickRows(
      table,
      range(size).map((i) => fresh[i % fresh.length]),
    );
    const found = await findNearest(data, centersOf(repeated, table.columns));
    for (let row = 0; row < table.rows; row++) {
      if (found.distances[row] >= nearest.distances[row]) continue;
      nearest.distances[row] = found.distances[row];
      nearest.labels[row] = given.count + rows.length + (found.labels[row] % fresh.length);
    }
    for (const row of fresh) rows.push(row);
    const taken = new Set(fresh);
    waiting = waiting.filter((row) => !taken.has(row));
  }
  return soFar;
}
