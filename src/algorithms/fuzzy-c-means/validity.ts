import { rowOf } from '../../core/arrays.js';
import type { FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import type { Warning } from '../../core/types.js';
import { distances } from '../../cpu/plain/centers.js';
import { squaredUnit } from '../../data/sphere.js';
import type { Rows } from '../../sources/rows.js';

export interface Validity {
  readonly objective: number;
  readonly partitionCoefficient: number;
  readonly xieBeni: number;
}

/** Of the partition coefficient's range, from 1/K to 1. */
const COLLAPSED = 0.01;

/** The least distance between two centres. One centre alone is separated from nothing. */
async function separationOf({ task }: Rows, job: FuzzyJob): Promise<number> {
  let least = job.count > 1 ? Infinity : 0;
  for (let k = 1; k < job.count; k++) {
    await task.checkpoint();
    const gaps = distances({ values: rowOf(job.centers, k, job.columns) }, job);
    for (let other = 0; other < k; other++) least = Math.min(least, gaps[other]);
  }
  return least;
}

export async function validity(
  data: Rows,
  job: FuzzyJob,
  sums: FuzzyStatistics,
): Promise<{ indices: Validity; warnings: Warning[] }> {
  const { count } = job;
  const { totalWeight, sphere } = data.summary;
  const [objective] = sums.objective;
  const separation = await separationOf(data, job);
  const partitionCoefficient = sums.crispness[0] / totalWeight;
  const xieBeni = separation > 0 ? objective / totalWeight / separation : Infinity;
  const warnings: Warning[] = [];
  if (count > 1 && (separation === 0 || sums.weight.some((weight) => weight === 0))) {
    const message = 'A cluster is empty, or has the same centre as another. Lower nClusters.';
    warnings.push({ code: 'degenerate', message });
  }
  if (count > 1 && partitionCoefficient - 1 / count < COLLAPSED * (1 - 1 / count)) {
    const message =
      `Every membership is close to 1/${count}, so the clusters say nothing. That is usual ` +
      'with many columns. Lower fuzziness towards 1, or use fewer columns.';
    warnings.push({ code: 'collapsed', message });
  }
  return {
    indices: { objective: squaredUnit(sphere) * objective, partitionCoefficient, xieBeni },
    warnings,
  };
}
