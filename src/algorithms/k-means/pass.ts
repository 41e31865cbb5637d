import type { Pass } from '../../backends/pass.js';
import type { CenterStatistics, Centers } from '../../core/passes.js';
import * as cpu from '../../cpu/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import { assignRows } from '../../kernels/centers/compiled.js';
import { BEST, distanceCost, launchBest, launchDistances } from '../distances.js';
import { readCenterSums } from '../weighted-sums.js';

/** Gives each row to its nearest centre, and sums each centre's rows. The objective is the inertia. */
export const lloydPass: Pass<Centers, CenterStatistics> = {
  cost: distanceCost,
  reference: reference.lloydStatistics,
  cpu: cpu.lloydStatistics,
  async gpu(tile, job) {
    const { points, matrix, unit } = launchDistances(tile, job);
    const nearest = launchBest(tile, matrix, job.count, -1);
    const shares = tile.gpu.launch(assignRows, matrix.shape, {}, nearest);
    const [sums, best] = await readCenterSums(tile, shares, points, [nearest]);
    return { ...sums, objective: Float64Array.of(best[BEST.weightedValue] * unit) };
  },
};
