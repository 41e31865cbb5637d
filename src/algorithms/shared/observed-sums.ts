import { combined, type SumPass } from '../../backends/pass.js';
import type { CenterSums, Centers, Statistics } from '../../core/jobs.js';
import { statisticsSchema } from '../../core/message-schemas.js';
import type { Schema } from '../../core/schema.js';
import type { Query, Rows } from '../../sources/rows.js';

type WithGaps<Sums> = Sums & Statistics<'missed'>;

/** A pass that moves centres, with the weight of each centre's gaps. */
export interface GapQuery<Job, Sums extends CenterSums> extends Query<Job, WithGaps<Sums>> {
  readonly pass: SumPass<Job, Sums>;
}

/** A part that happens to have no gaps runs the pass as it is. */
export function gapQuery<Job extends Centers, Sums extends CenterSums>(
  pass: SumPass<Job, Sums>,
): GapQuery<Job, Sums> {
  return {
    name: `${pass.name} with gaps`,
    pass,
    jobSchema: pass.jobSchema,
    answerSchema: (job) =>
      statisticsSchema({
        ...pass.statistics(job, job.columns),
        missed: job.centers.length,
      }) as Schema<WithGaps<Sums>>,
    answer: async (part, job) => ({
      missed: new Float64Array(job.centers.length),
      ...(await part.sum(pass, { ...job, countsGaps: Boolean(part.table.observed) })),
    }),
  };
}

/** A share this small is rounding: the cluster has no value in the column, and stays where it is. */
export const LEAST_SHARE = { float32: 1e-5, float64: 1e-11 } as const;

/** Scales the deviations up, so that `weightedMeans` gives the means of the observed cells. */
export function scaledUp<Sums extends WithGaps<CenterSums>>(sums: Sums, float32: boolean): Sums {
  const columns = sums.missed.length / sums.weight.length;
  const least = LEAST_SHARE[float32 ? 'float32' : 'float64'];
  const deviation = sums.deviation.map((sum, at) => {
    const share = 1 - sums.missed[at] / sums.weight[Math.floor(at / columns)];
    return share > least ? sum / share : 0;
  });
  return { ...sums, deviation };
}

/** The sums of all rows, scaled up. */
export async function observedSums<Job extends Centers, Sums extends CenterSums>(
  data: Rows,
  query: GapQuery<Job, Sums>,
  job: Job,
): Promise<WithGaps<Sums>> {
  let joined: Sums | undefined;
  await data.ask(
    query,
    () => job,
    (part) => {
      joined = combined(query.pass, joined, part);
    },
  );
  return scaledUp(joined as WithGaps<Sums>, data.backend.float32);
}
