import * as v from 'valibot';
import type { RowPass } from '../../backends/pass.js';
import { largest, roundUp } from '../../core/arrays.js';
import type { DistanceSumsJob } from '../../core/jobs.js';
import { centersWith, floats } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/centers.js';
import { sumsOfDistances } from '../../cpu/plain/distance-sums.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/distance-sums.js';
import { SPHERES, squaredUnit } from '../../data/sphere.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import { sumsOf } from '../../gpu/runtime/reduction.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import { sumDistances } from '../../kernels/portable/centers/compiled.js';
import { centersOf, distanceCost, launchDistances, launchOperands } from '../shared/distances.js';

/** The points that one thread measures, within its limit on loop turns. */
function runOf(columns: number): number {
  return columns > 512 ? 8 : 32;
}

/** The kernel's `kind`. */
const SUMMED = { magnitudes: 0, squares: 1, roots: 2 } as const;

function readSums(tile: Tile, job: DistanceSumsJob): Readout<Float64Array> {
  const { gpu, rows, paddedRows, columns } = tile;
  const { metric, sphere } = job;
  const run = runOf(columns);
  const count = roundUp(job.count, run);
  // Copies of the first point, with no weight, fill the last run.
  const centers = new Float64Array(count * columns).map(
    (_, at) => job.centers[at] ?? job.centers[at % columns],
  );
  const heaviest = largest(job.weights) || 1;
  const shares = new Float32Array(count).map((_, k) => (job.weights[k] ?? 0) / heaviest);
  const { operands, longest } = launchOperands(tile, centersOf(centers, columns, metric));
  const kind = SUMMED[metric?.manhattan ? 'magnitudes' : sphere ? 'squares' : 'roots'];
  const partials = gpu.launch(
    sumDistances,
    [count / run, paddedRows],
    { run, columns, kind },
    ...operands,
    gpu.upload(shares, [count]),
  );
  const unit = sphere ? squaredUnit(sphere) * longest ** 2 : longest;
  return sumsOf(gpu, [partials], unit * heaviest).map(([sums]) => sums.subarray(0, rows));
}

/** A GPU's arcsine may be good to only four digits, so the host turns a tile's chords into arcs. */
function readArcs(tile: Tile, job: DistanceSumsJob): Readout<Float64Array> {
  const { matrix, unit } = launchDistances(tile, job);
  return tile.readFours(matrix, job.count, unit).map((squares) => sumsOfDistances(squares, job));
}

/** For each row, the weighted sum of its distances to some points. */
export const distanceSumsPass: RowPass<DistanceSumsJob> = {
  name: 'distance sums',
  jobSchema: ({ columns }) =>
    v.pipe(
      centersWith<DistanceSumsJob>(columns, {
        weights: floats(),
        sphere: v.optional(v.picklist(SPHERES)),
      }),
      v.check((job) => job.weights.length === job.count),
    ),
  width: () => 1,
  cost(job) {
    const cost = distanceCost(job);
    const scratch = Math.max(Math.ceil(job.count / runOf(job.columns)), job.columns);
    return job.sphere === 'haversine' ? cost : { ...cost, scratch };
  },
  reference: (block, job) => sumsOfDistances(reference.distances(block, job), job),
  plain: (block, job) => sumsOfDistances(plain.distances(block, job), job),
  wasm: wasm.distanceSums,
  portable: (tile, job) => (job.sphere === 'haversine' ? readArcs : readSums)(tile, job),
};
