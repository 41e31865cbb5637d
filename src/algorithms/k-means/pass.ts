import type { SumPass } from '../../backends/pass.js';
import { dot, rowOf, total } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { centersSchema } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/centers.js';
import { padded, RUN } from '../../gpu/runtime/extents.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import { assignRows, sumAssigned } from '../../kernels/portable/centers/compiled.js';
import {
  BEST,
  distanceCost,
  FEW_COLUMNS,
  isEuclidean,
  launchNearest,
} from '../shared/distances.js';
import {
  bare,
  extraOf,
  filledCenters,
  isResolved,
  resolvesAllRows,
} from '../shared/filled-centers.js';
import { withoutFills } from '../shared/filled-sums.js';
import {
  centerSumLengths,
  inDataUnits,
  readCenterSums,
  shiftDeviations,
} from '../shared/weighted-sums.js';
import { tunedLloydPass } from './tuned.js';

/** For few columns: one kernel picks out each centre's rows as it sums them. */
function fusedSums(tile: Tile, job: Centers): Readout<CenterStatistics> {
  const { count, columns } = job;
  const { points, matrix, unit } = launchNearest(tile, job);
  const width = padded(count);
  const shape = [tile.runs, columns + 2, width];
  const partials = tile.gpu.launch(
    sumAssigned,
    shape,
    { run: RUN, columns },
    tile.data,
    matrix,
    points.tensor,
  );
  return tile.readSums(partials).map(([sums]) => {
    const weight = rowOf(sums, columns, width).slice(0, count);
    return {
      weight,
      deviation: shiftDeviations(inDataUnits(tile, sums, count), weight, points.error),
      objective: Float64Array.of(total(rowOf(sums, columns + 1, width)) * unit),
    };
  });
}

/** For many: the assignments are stored as a matrix of shares, which multiplies the rows. */
function storedSums(tile: Tile, job: Centers): Readout<CenterStatistics> {
  const { points, matrix, unit } = launchNearest(tile, job);
  const shares = tile.gpu.launch(assignRows, tile.shapeFor(job.count), {}, matrix);
  return readCenterSums(tile, shares, points, matrix).map(({ sums, totals }) => ({
    ...sums,
    objective: Float64Array.of(totals[BEST.weighted] * unit),
  }));
}

/** Gives each row to its nearest centre, and sums each centre's rows. The objective is the inertia. */
export const lloydPass: SumPass<Centers, CenterStatistics> = {
  name: 'lloyd',
  jobSchema: centersSchema,
  statistics: (job) => ({ ...centerSumLengths(job), objective: 1 }),
  cost: distanceCost,
  reference: reference.lloydStatistics,
  plain: plain.lloydStatistics,
  wasm: wasm.lloydStatistics,
  isScreened: isEuclidean,
  portable: (tile, job) =>
    job.columns > FEW_COLUMNS ? storedSums(tile, job) : fusedSums(tile, job),
  wgsl: tunedLloydPass,
  async filled(rows, job) {
    const wide = filledCenters(job, rows);
    if (!wide || !resolvesAllRows(rows)) return undefined;
    const sums = await rows.sum(lloydPass, bare(wide));
    const observed = withoutFills(sums, wide.centers, rows.filling);
    const extra = extraOf(observed, wide, rows);
    // The sums measure each row anew, without its centre's bias.
    const biased = wide.biases ? dot(sums.weight, wide.biases) : 0;
    const objective = sums.objective.map((sum) => sum + biased - extra);
    if (!isResolved(objective[0], extra, rows)) return undefined;
    const { weight, deviation, missed } = observed;
    return { weight, deviation, objective, ...(job.countsGaps && { missed }) };
  },
};
