import { columnOf, distinct, firstAtLeast, total } from '../../core/arrays.js';
import type { FuzzyJob } from '../../core/jobs.js';
import type { Task } from '../../core/task.js';
import { inSlices } from '../../data/grid.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { membershipPass } from './passes.js';

/** A column's different values in order, and each row's place among them, which is −1 for a gap. */
export interface RankedColumn {
  readonly levels: Float64Array;
  readonly ranks: Int32Array;
}

/** A search or a power takes about as long as reading a row of this many values. */
const SLOW_ROW = 16;

/** A browser sorts this many numbers in about ten milliseconds. */
const MOST_SORTED_AT_ONCE = 2 ** 16;

/** Like `distinct`, by a merge sort that lets the page paint. */
async function distinctInTurns(values: Float64Array, task: Task): Promise<Float64Array> {
  await task.checkpoint();
  if (values.length <= MOST_SORTED_AT_ONCE) return distinct(values);
  const half = values.length >>> 1;
  const a = await distinctInTurns(values.subarray(0, half), task);
  const b = await distinctInTurns(values.subarray(half), task);
  await task.checkpoint();
  return union(a, b);
}

/** Of two ascending lists of different values. */
function union(a: Float64Array, b: Float64Array): Float64Array {
  const merged = new Float64Array(a.length + b.length);
  let size = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; size++) {
    const fromA = i < a.length ? a[i] : Infinity;
    const fromB = j < b.length ? b[j] : Infinity;
    merged[size] = Math.min(fromA, fromB);
    if (fromA <= fromB) i++;
    if (fromB <= fromA) j++;
  }
  return merged.slice(0, size);
}

/** Sorting once makes each later median one sweep. */
export async function rankColumns({ table, task }: MemoryRows): Promise<RankedColumn[]> {
  const ranked: RankedColumn[] = [];
  for (let d = 0; d < table.columns; d++) {
    await task.checkpoint();
    const values = columnOf(table.values, d, table.columns);
    const levels = await distinctInTurns(
      table.observed ? values.filter((value) => !Number.isNaN(value)) : values,
      task,
    );
    const ranks = new Int32Array(values.length);
    await inSlices({ rows: table.rows, columns: SLOW_ROW }, task, (first, end) => {
      for (let i = first; i < end; i++)
        ranks[i] = Number.isNaN(values[i]) ? -1 : firstAtLeast(levels, values[i]);
    });
    ranked.push({ levels, ranks });
  }
  return ranked;
}

/** The smallest value at which the cumulative weight reaches half of the total. */
function weightedMedian({ levels, ranks }: RankedColumn, weights: Float64Array): number {
  const cumulative = new Float64Array(levels.length);
  for (let i = 0; i < ranks.length; i++) if (ranks[i] >= 0) cumulative[ranks[i]] += weights[i];
  for (let level = 1; level < levels.length; level++) cumulative[level] += cumulative[level - 1];
  return levels[firstAtLeast(cumulative, cumulative[levels.length - 1] / 2)];
}

/** The centres that minimise Σw·u^m·|x − c|. */
export async function medians(
  data: MemoryRows,
  ranked: readonly RankedColumn[],
  job: FuzzyJob,
): Promise<Float64Array> {
  const { count, columns, fuzziness } = job;
  const { table, task } = data;
  const memberships = await data.collect(membershipPass, job);
  const centers = job.centers.slice();
  for (let k = 0; k < count; k++) {
    const shares = new Float64Array(table.rows);
    await inSlices({ rows: table.rows, columns: SLOW_ROW }, task, (first, end) => {
      for (let i = first; i < end; i++) {
        shares[i] = table.weights[i] * memberships[i * count + k] ** fuzziness;
      }
    });
    if (total(shares) === 0) continue;
    for (let d = 0; d < columns; d++) {
      await task.checkpoint();
      centers[k * columns + d] = weightedMedian(ranked[d], shares);
    }
  }
  return centers;
}
