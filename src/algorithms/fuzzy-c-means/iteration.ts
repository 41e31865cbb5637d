import type { Dataset } from '../../backends/dataset.js';
import { largest } from '../../core/arrays.js';
import type { CenterSums, FuzzyJob } from '../../core/passes.js';
import type { Step } from '../iterate.js';
import { medians, rankColumns } from './medians.js';
import { fuzzyPass } from './passes.js';

/** c = Σw·u^m·x / Σw·u^m. A centre that no row pulls stays where it is. */
function means({ columns, centers }: FuzzyJob, { weight, deviation }: CenterSums): Float64Array {
  return centers.map((value, at) => {
    const pull = weight[Math.floor(at / columns)];
    return pull > 0 ? value + deviation[at] / pull : value;
  });
}

/** One iteration: memberships from the centres, then centres from the memberships. */
export async function fuzzyStep(
  data: Dataset,
  manhattan: boolean,
): Promise<(job: FuzzyJob) => Promise<Step<FuzzyJob>>> {
  const ranked = manhattan ? await rankColumns(data) : undefined;
  const spreads = data.table.variance.map((variance) => Math.sqrt(variance) || Infinity);
  return async (job) => {
    const sums = await data.sum(fuzzyPass, job);
    const centers = ranked ? await medians(data, ranked, job) : means(job, sums);
    const moves = centers.map(
      (value, at) => Math.abs(value - job.centers[at]) / spreads[at % job.columns],
    );
    return { state: { ...job, centers }, objective: sums.objective[0], change: largest(moves) };
  };
}
