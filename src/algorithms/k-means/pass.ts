import type { Pass } from '../../backends/pass.js';
import type { CenterStatistics, Centers } from '../../core/passes.js';
import * as cpu from '../../cpu/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import { RUN } from '../../gpu/device-rows.js';
import { assignRows } from '../../kernels/centers/compiled.js';
import { BEST, distanceCost, launchBest, launchDistances } from '../distances.js';
import { inDataUnits, launchDeviations, launchWeights, shiftDeviations } from '../weighted-sums.js';

/** Gives each row to its nearest centre, and sums each centre's rows. The objective is the inertia. */
export const lloydPass: Pass<Centers, CenterStatistics> = {
  cost(job) {
    const { work, scratch } = distanceCost(job);
    return { work, scratch: scratch * Math.max(1, job.columns / RUN) };
  },
  reference: reference.lloydStatistics,
  cpu: cpu.lloydStatistics,
  async gpu(tile, job) {
    const { points, matrix, unit } = launchDistances(tile, job);
    const nearest = launchBest(tile, matrix, job.count, -1);
    const shares = tile.gpu.launch(assignRows, matrix.shape, {}, nearest);
    const [weights, deviations, best] = await tile.readSums(
      launchWeights(tile, shares),
      launchDeviations(tile, shares, points.tensor),
      nearest,
    );
    const weight = weights.slice(0, job.count);
    return {
      weight,
      deviation: shiftDeviations(inDataUnits(tile, deviations, job.count), weight, points.error),
      objective: Float64Array.of(best[BEST.weightedValue] * unit),
    };
  },
};
