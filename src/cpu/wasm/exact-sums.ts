import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { Workspace } from './workspace.js';

/** Makes room for the sums that the module's loops move rows between. Returns what reads them. */
export function beginSums(space: Workspace, job: ReassignJob): () => ExactSums {
  const length = job.count * (job.columns + 1);
  const [coarse, fine] = [space.zeros(length + 1), space.zeros(length + 1)];
  space.kernels.beginSums(space.copyOf(job.rounders), coarse, fine);
  return () => ({ coarse: space.read(coarse, length), fine: space.read(fine, length) });
}
