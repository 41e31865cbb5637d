import * as v from 'valibot';
import type { SumPass, TunedForm } from '../../backends/pass.js';
import type { CenterSums, Cost, ShiftJob, ShiftShape } from '../../core/jobs.js';
import type { AdapterTraits } from '../../core/kernel.js';
import { centersWith } from '../../core/message-schemas.js';
import { nonNegative } from '../../core/schema.js';
import * as plain from '../../cpu/plain/mean-shift.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/mean-shift.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { LARGEST_FACTOR, padded, RUN, reshape } from '../../gpu/runtime/extents.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import { roundPoints, type Tile } from '../../gpu/runtime/tile.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { kernelWeights, shiftPoints } from '../../kernels/portable/mean-shift/compiled.js';
import { type ClimbPlan, climb, climbPlan, teamsFor } from '../../kernels/wgsl/mean-shift/climb.js';
import { distanceCost, launchDistances } from '../shared/distances.js';
import { PackedParameters } from '../shared/tuned/parameters.js';
import { scoringOf } from '../shared/tuned/scoring.js';
import { softSumming } from '../shared/tuned/soft-summing.js';
import { sumForm } from '../shared/tuned/summing.js';
import { centerSumLengths, readCenterSums } from '../shared/weighted-sums.js';

/** `shiftPoints` measures a distance anew for every three columns. Past this, storing it is faster. */
const MOST_FUSED_COLUMNS = 12;

/** A little over 1, so that rounding keeps a row that lies exactly on the rim, as pixels do. */
const FLAT_REACH = 1 + 2e-5;

/** The squared distance that still counts as within the bandwidth, on this back end. */
export function squaredReach(
  { backend }: { backend: { float32: boolean } },
  bandwidth: number,
): number {
  return bandwidth ** 2 * (backend.float32 ? FLAT_REACH : 1 + 1e-12);
}

/** The points of one pass. With the tiles of rows, this bounds every launch and every tensor. */
export function batchSize(columns: number): number {
  return Math.min(8192, Math.ceil(2 ** 15 / columns));
}

export function isFused({ columns }: ShiftShape): boolean {
  return columns <= MOST_FUSED_COLUMNS;
}

export function shiftCost(job: ShiftShape): Cost {
  const { count, columns } = job;
  if (!isFused(job)) return distanceCost(job);
  const groups = Math.ceil(columns / 3);
  return { work: count * groups * (columns + 5), scratch: (4 * count * groups) / RUN };
}

/** Each column's unit, in bandwidths. */
function scalesOf({ frame }: Tile, { bandwidth }: ShiftShape): Float32Array<ArrayBuffer> {
  return Float32Array.from(frame.unit, (unit) => Math.min(unit / bandwidth, LARGEST_FACTOR));
}

export function uploadScales(tile: Tile, job: ShiftShape): Tensor {
  return tile.gpu.upload(scalesOf(tile, job), [job.columns]);
}

/** Room for the sums of `shiftPoints`, over runs of `run` rows. */
export function shiftOutput(
  { gpu, paddedRows }: Tile,
  { count, columns }: ShiftShape,
  run: number,
): Tensor {
  return gpu.scratch([paddedRows / run, Math.ceil(columns / 3), 4 * count]);
}

export function launchShift(
  tile: Tile,
  job: ShiftShape,
  output: Tensor,
  points: Tensor,
  scales: Tensor,
): Tensor {
  const { gpu, data, weights, columns } = tile;
  const constants = {
    run: tile.paddedRows / output.shape[0],
    columns,
    stride: columns > 3 ? 3 : 0,
  };
  const reach = job.flat ? FLAT_REACH : 0;
  return gpu.launchInto(output, shiftPoints, constants, data, weights, points, scales, reach);
}

function fusedSums(tile: Tile, job: ShiftJob): Readout<CenterSums> {
  const points = tile.uploadPoints(job.centers);
  const output = shiftOutput(tile, job, RUN);
  const partials = launchShift(tile, job, output, points.tensor, uploadScales(tile, job));
  return tile.readSums(partials).map(([sums]) => unpack(sums, job, tile.frame.unit, points.error));
}

/** A software renderer has no instruction for the exponential, and must still answer an abort promptly. */
export function climbCost({ count, columns }: ShiftShape, { hardware }: AdapterTraits): Cost {
  const kernel = hardware ? 2 : 26;
  return { work: count * (3 * columns + kernel), scratch: 0 };
}

/** `start` is D × P. `pages` is 1 to keep only the last state, or `moves` to keep each. */
interface Climb {
  readonly start: Tensor;
  readonly moves: number;
  readonly pages: number;
  readonly tol: number;
}

export function dispatchClimb(
  tile: Tile,
  job: ShiftShape,
  plan: ClimbPlan,
  traits: AdapterTraits,
  { start, moves, pages, tol }: Climb,
): Record<'states' | 'longest' | 'totals', Tensor> {
  const { gpu, data, weights, paddedRows } = tile;
  const { count, columns } = job;
  const teams = teamsFor(count, plan, traits);
  const written = {
    states: gpu.scratch([pages, columns + 2, count]),
    longest: gpu.upload(new Float32Array(moves), [moves]),
    totals: gpu.scratch([1, Math.ceil(columns / 3), 4 * count]),
  };
  const settings: Record<string, number> = {
    count,
    teams,
    moves,
    tol,
    reach: FLAT_REACH,
    fours: paddedRows / 4,
    paging: Number(pages > 1),
  };
  scalesOf(tile, job).forEach((scale, d) => {
    settings[`scale${d}`] = scale;
  });
  const groups = Math.ceil(count / (teams * plan.points));
  gpu.dispatch(climb(plan), [groups], { data, weights, start, ...written }, settings);
  return written;
}

/** The sums behind one move. */
function tunedSums(job: ShiftJob, { traits, frame }: Target): TunedForm<CenterSums> {
  const shape = { ...job, count: padded(job.count) };
  const { values, error } = roundPoints(job.centers, frame);
  const record = ([tile]: readonly Tile[], points: Tensor): Readout<CenterSums> => {
    const start = reshape(points, [job.columns, shape.count]);
    const oneMove = { start, moves: 1, pages: 1, tol: 0 };
    const { totals } = dispatchClimb(tile, shape, climbPlan(job, traits), traits, oneMove);
    return tile.readSums(totals).map(([sums]) => unpack(sums, job, frame.unit, error));
  };
  return { cost: climbCost(shape, traits), parameters: values, record };
}

function unpack(
  sums: Float64Array,
  { count, columns }: ShiftJob,
  unit: Float64Array,
  error: Float64Array,
): CenterSums {
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  for (let k = 0; k < count; k++) weight[k] = sums[4 * k];
  const groupSize = sums.length / Math.ceil(columns / 3);
  for (let d = 0; d < columns; d++) {
    const lane = groupSize * Math.floor(d / 3) + 1 + (d % 3);
    for (let k = 0, at = d; k < count; k++, at += columns) {
      deviation[at] = sums[lane + 4 * k] * unit[d] + weight[k] * error[at];
    }
  }
  return { weight, deviation };
}

function storedSums(tile: Tile, job: ShiftJob): Readout<CenterSums> {
  const { points, matrix, unit } = launchDistances(tile, job);
  const scale = Math.min(unit / job.bandwidth ** 2, LARGEST_FACTOR);
  const reach = job.flat ? FLAT_REACH : 0;
  const shares = tile.gpu.launch(
    kernelWeights,
    tile.shapeFor(job.count),
    {},
    matrix,
    tile.weights,
    scale,
    reach,
  );
  return readCenterSums(tile, shares, points).map(({ sums }) => sums);
}

/** The sums are compiled for their number of points, which falls as they settle. So they are padded to few sizes. */
function wideSums(job: ShiftJob, target: Target): TunedForm<CenterSums> {
  const { columns, bandwidth, flat } = job;
  const roomy = Math.min(2 ** Math.ceil(Math.log2(Math.max(job.count, 64))), batchSize(columns));
  const count = Math.max(roomy, job.count);
  const centers = new Float64Array(count * columns);
  centers.set(job.centers);
  const scoring = scoringOf('distance', 'nearest', { count, columns }, target, {
    keepsScores: true,
  });
  const parameters = new PackedParameters(scoring.plan, target.frame, { count, columns, centers });
  const scale = Math.min((parameters.longest / bandwidth) ** 2, LARGEST_FACTOR);
  const settings = { scale, reach: flat ? FLAT_REACH : 0 };
  const summing = softSumming({ ...scoring, settings }, 'kernel', 'none');
  return sumForm(summing, parameters, ({ weight, deviation }) => ({
    weight: weight.slice(0, job.count),
    deviation: deviation.slice(0, job.centers.length),
  }));
}

/** For each point, its kernel's weight over the rows, and the weighted sum of row − point. */
export const shiftPass: SumPass<ShiftJob, CenterSums> = {
  name: 'shift',
  jobSchema: ({ columns }) => centersWith(columns, { bandwidth: nonNegative(), flat: v.boolean() }),
  statistics: centerSumLengths,
  cost: shiftCost,
  reference: reference.shiftSums,
  plain: plain.shiftSums,
  wasm: wasm.shiftSums,
  portable: (tile, job) => (isFused(job) ? fusedSums(tile, job) : storedSums(tile, job)),
  wgsl: (job, target) => (isFused(job) ? tunedSums(job, target) : wideSums(job, target)),
};
