import { combined } from '../../backends/pass.js';
import { dot } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { manyCentersSchema, statisticsSchema } from '../../core/message-schemas.js';
import type { Schema } from '../../core/schema.js';
import { inCachedBlocks, inSlices } from '../../data/grid.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Query, Rows } from '../../sources/rows.js';
import { centersAPass, findNearest } from '../shared/distances.js';
import { gapQuery, observedSums } from '../shared/observed-sums.js';
import { lloydPass } from './pass.js';

/** The back end labels the rows, one group of centres after another, and the host sums them. */
async function sumsInGroups(part: MemoryRows, job: Centers): Promise<CenterStatistics> {
  const { table, task } = part;
  const { count, columns, centers } = job;
  const { labels, distances } = await findNearest(part, job);
  const weight = new Float64Array(count);
  const deviation = new Float64Array(centers.length);
  const addRows = (block: Float64Array, firstRow: number): void => {
    for (let at = 0, row = firstRow; at < block.length; row++) {
      const [k, w] = [labels[row], table.weights[row]];
      weight[k] += w;
      for (let to = k * columns; to < (k + 1) * columns; to++) {
        deviation[to] += w * (block[at++] - centers[to]);
      }
    }
  };
  await inSlices(table, task, (first, end) =>
    inCachedBlocks(table, first * columns, end * columns, (block, start) =>
      addRows(block, first + start / columns),
    ),
  );
  return { weight, deviation, objective: Float64Array.of(dot(table.weights, distances)) };
}

/** What `lloydPass` gives, for more centres than every back end can take at once. */
export const manyCentersQuery: Query<Centers, CenterStatistics> = {
  name: 'many centres',
  jobSchema: manyCentersSchema,
  answerSchema: (job) =>
    statisticsSchema(lloydPass.statistics(job, job.columns)) as Schema<CenterStatistics>,
  answer: (part, job) =>
    job.count > centersAPass(part, job) ? sumsInGroups(part, job) : part.sum(lloydPass, job),
};

export const lloydGapQuery = /* @__PURE__ */ gapQuery(lloydPass);

/** Each centre's rows, summed, and the inertia. */
export async function lloydSums(data: Rows, job: Centers): Promise<CenterStatistics> {
  if (data.summary.observed) return observedSums(data, lloydGapQuery, job);
  if (job.count <= LIMITS.clusters) return data.sum(lloydPass, job);
  let sums: CenterStatistics | undefined;
  await data.ask(
    manyCentersQuery,
    () => job,
    (part) => {
      sums = combined(lloydPass, sums, part);
    },
  );
  return sums as CenterStatistics;
}
