import type { Pass } from '../../backends/pass.js';
import type { Cost, FuzzyJob, FuzzyStatistics } from '../../core/passes.js';
import * as cpu from '../../cpu/plain/fuzzy.js';
import * as reference from '../../cpu/reference/centers.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import { membershipMatrix, membershipTotals } from '../../kernels/portable/fuzzy/compiled.js';
import { type DeviceDistances, distanceCost, launchDistances } from '../shared/distances.js';
import { readCenterSums } from '../shared/weighted-sums.js';

/** The columns of `membershipTotals`'s output. */
const TOTALS = { objective: 2, crispness: 3 } as const;

function cost(job: FuzzyJob): Cost {
  const { work, scratch } = distanceCost(job);
  return { work: 2 * work, scratch };
}

/** DistanceMatrix, then MembershipMatrix: u itself, or, given a `lift`, w·u^m·e^lift. */
function launchMemberships(
  tile: Tile,
  job: FuzzyJob,
  lift?: number,
): DeviceDistances & { totals: Tensor; shares: Tensor } {
  const { gpu, weights } = tile;
  const { count } = job;
  const exponent = 1 / (job.fuzziness - 1);
  const [weighted, power] = lift === undefined ? [0, 1] : [1, job.fuzziness];
  const distances = launchDistances(tile, job);
  const { matrix } = distances;
  const totals = tile.byRow((shape) =>
    gpu.launch(membershipTotals, shape, { count }, matrix, weights, exponent, lift ?? 0),
  );
  const shares = gpu.launch(
    membershipMatrix,
    tile.shapeFor(count),
    { weighted },
    matrix,
    totals,
    weights,
    exponent,
    power,
    lift ?? 0,
  );
  return { ...distances, totals, shares };
}

/** N×K memberships. */
export const membershipPass: Pass<FuzzyJob, Float64Array> = {
  cost,
  reference: reference.memberships,
  cpu: cpu.memberships,
  gpu: (tile, job) => tile.readColumns(launchMemberships(tile, job).shares, 0, job.count),
};

/** The four kernels of Pangborn and von Laszewski's c-means. The host adds up the tiles' sums. */
export const fuzzyPass: Pass<FuzzyJob, FuzzyStatistics> = {
  cost,
  reference: reference.fuzzyStatistics,
  cpu: cpu.fuzzyStatistics,
  async gpu(tile, job) {
    // u^m can be as small as K^−m in every row, so it is lifted back into float32's range.
    const lift = Math.min(job.fuzziness * Math.log(job.count), Math.log(1e12));
    const lower = Math.exp(-lift);
    const { points, unit, totals, shares } = launchMemberships(tile, job, lift);
    // ClusterSizes and UpdateCenters are the mixture's ESTIMATE-ALPHA and ESTIMATE-MEAN.
    const [sums, figures] = await readCenterSums(tile, shares, points, totals, lower);
    return {
      ...sums,
      objective: Float64Array.of(figures[TOTALS.objective] * unit * lower),
      crispness: Float64Array.of(figures[TOTALS.crispness]),
    };
  },
};
