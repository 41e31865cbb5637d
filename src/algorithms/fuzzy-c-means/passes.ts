import * as v from 'valibot';
import type { RowPass, SumPass } from '../../backends/pass.js';
import type { Cost, FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import { centersWith, type JobSchema } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/fuzzy.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/fuzzy.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import { membershipMatrix, membershipTotals } from '../../kernels/portable/fuzzy/compiled.js';
import { type DeviceDistances, distanceCost, launchDistances } from '../shared/distances.js';
import { centerSumLengths, readCenterSums } from '../shared/weighted-sums.js';
import { liftOf, tunedFuzzyPass, tunedMemberships } from './tuned.js';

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

const fuzzySchema: JobSchema<FuzzyJob> = ({ columns }) =>
  centersWith(columns, { fuzziness: v.pipe(v.number(), v.gtValue(1)) });

/** N×K memberships. */
export const membershipPass: RowPass<FuzzyJob> = {
  name: 'memberships',
  jobSchema: fuzzySchema,
  width: ({ count }) => count,
  cost,
  reference: reference.memberships,
  plain: plain.memberships,
  wasm: wasm.memberships,
  portable: (tile, job) => tile.readColumns(launchMemberships(tile, job).shares, 0, job.count),
  wgsl: tunedMemberships,
};

/** The sums of an iteration, in float64 whatever the back end. */
export const hostFuzzyPass: SumPass<FuzzyJob, FuzzyStatistics> = {
  name: 'fuzzy on the host',
  jobSchema: fuzzySchema,
  statistics: (job) => ({ ...centerSumLengths(job), objective: 1, crispness: 1 }),
  cost,
  reference: reference.fuzzyStatistics,
  plain: plain.fuzzyStatistics,
  wasm: wasm.fuzzyStatistics,
};

/** The same by the four kernels of Pangborn and von Laszewski's c-means. */
export const fuzzyPass: SumPass<FuzzyJob, FuzzyStatistics> = {
  ...hostFuzzyPass,
  name: 'fuzzy',
  portable(tile, job) {
    const lift = liftOf(job);
    const lower = Math.exp(-lift);
    const { points, unit, totals: rowTotals, shares } = launchMemberships(tile, job, lift);
    // ClusterSizes and UpdateCenters are the mixture's ESTIMATE-ALPHA and ESTIMATE-MEAN.
    return readCenterSums(tile, shares, points, rowTotals, lower).map(({ sums, totals }) => ({
      ...sums,
      objective: Float64Array.of(totals[TOTALS.objective] * unit * lower),
      crispness: Float64Array.of(totals[TOTALS.crispness]),
    }));
  },
  wgsl: tunedFuzzyPass,
};
