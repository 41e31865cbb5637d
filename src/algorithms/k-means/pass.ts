import type { Pass } from '../../backends/pass.js';
import { rowOf, total } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/passes.js';
import * as cpu from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import { RUN } from '../../gpu/runtime/device-rows.js';
import { padded, type Tile } from '../../gpu/runtime/tile.js';
import { assignRows, sumAssigned } from '../../kernels/portable/centers/compiled.js';
import { BEST, distanceCost, launchNearest, NARROW } from '../shared/distances.js';
import { inDataUnits, readCenterSums, shiftDeviations } from '../shared/weighted-sums.js';

async function fusedSums(tile: Tile, job: Centers): Promise<CenterStatistics> {
  const { count, columns } = job;
  const { points, matrix, unit } = launchNearest(tile, job);
  const width = padded(count);
  const shape = [tile.runs, columns + 2, width];
  const [sums] = await tile.readSums(
    tile.gpu.launch(sumAssigned, shape, { run: RUN, columns }, tile.data, matrix, points.tensor),
  );
  const weight = rowOf(sums, columns, width).slice(0, count);
  return {
    weight,
    deviation: shiftDeviations(inDataUnits(tile, sums, count), weight, points.error),
    objective: Float64Array.of(total(rowOf(sums, columns + 1, width)) * unit),
  };
}

async function storedSums(tile: Tile, job: Centers): Promise<CenterStatistics> {
  const { points, matrix, unit } = launchNearest(tile, job);
  const shares = tile.gpu.launch(assignRows, tile.shapeFor(job.count), {}, matrix);
  const [sums, figures] = await readCenterSums(tile, shares, points, matrix);
  return { ...sums, objective: Float64Array.of(figures[BEST.weighted] * unit) };
}

/** Gives each row to its nearest centre, and sums each centre's rows. The objective is the inertia. */
export const lloydPass: Pass<Centers, CenterStatistics> = {
  cost: distanceCost,
  reference: reference.lloydStatistics,
  cpu: cpu.lloydStatistics,
  gpu: (tile, job) => (job.columns > NARROW ? storedSums(tile, job) : fusedSums(tile, job)),
};
