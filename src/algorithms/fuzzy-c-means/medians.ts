import { columnOf, distinct, firstAtLeast, total } from '../../core/arrays.js';
import type { FuzzyJob } from '../../core/jobs.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { membershipPass } from './passes.js';

/** A column's different values in order, and each row's place among them. */
export interface RankedColumn {
  readonly levels: Float64Array;
  readonly ranks: Int32Array;
}

/** Sorting once makes each later median one sweep. */
export async function rankColumns({ table, task }: MemoryRows): Promise<RankedColumn[]> {
  const ranked: RankedColumn[] = [];
  for (let d = 0; d < table.columns; d++) {
    await task.checkpoint();
    const values = columnOf(table.values, d, table.columns);
    const levels = distinct(values);
    ranked.push({ levels, ranks: Int32Array.from(values, (value) => firstAtLeast(levels, value)) });
  }
  return ranked;
}

/** The smallest value at which the cumulative weight reaches half of the total. */
function weightedMedian({ levels, ranks }: RankedColumn, weights: Float64Array): number {
  const cumulative = new Float64Array(levels.length);
  for (let i = 0; i < ranks.length; i++) cumulative[ranks[i]] += weights[i];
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
    const shares = columnOf(memberships, k, count);
    for (let i = 0; i < shares.length; i++) shares[i] = table.weights[i] * shares[i] ** fuzziness;
    if (total(shares) === 0) continue;
    for (let d = 0; d < columns; d++) {
      await task.checkpoint();
      centers[k * columns + d] = weightedMedian(ranked[d], shares);
    }
  }
  return centers;
}
