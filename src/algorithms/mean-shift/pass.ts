import * as v from 'valibot';
import type { SumPass } from '../../backends/pass.js';
import type { CenterSums, Cost, ShiftJob, ShiftShape } from '../../core/jobs.js';
import { centersWith } from '../../core/message-schemas.js';
import { nonNegative } from '../../core/schema.js';
import * as plain from '../../cpu/plain/mean-shift.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/mean-shift.js';
import { RUN } from '../../gpu/runtime/device-rows.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import { LARGEST_FACTOR, type Tile } from '../../gpu/runtime/tile.js';
import { kernelWeights, shiftPoints } from '../../kernels/portable/mean-shift/compiled.js';
import { distanceCost, launchDistances } from '../shared/distances.js';
import { PackedParameters } from '../shared/tuned/parameters.js';
import { scoringOf } from '../shared/tuned/scoring.js';
import { softSumming, sumForm } from '../shared/tuned/summing.js';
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
export function uploadScales({ gpu, frame }: Tile, { columns, bandwidth }: ShiftShape): Tensor {
  return gpu.upload(
    Float32Array.from(frame.unit, (unit) => Math.min(unit / bandwidth, LARGEST_FACTOR)),
    [columns],
  );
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

function unpack(
  sums: Float64Array,
  { count, columns }: ShiftJob,
  unit: Float64Array,
  error: Float64Array,
): CenterSums {
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  for (let k = 0; k < count; k++) weight[k] = sums[4 * k];
  for (let d = 0; d < columns; d++) {
    const lane = 4 * count * Math.floor(d / 3) + 1 + (d % 3);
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
  wgsl(job, target) {
    if (isFused(job)) return undefined;
    const scoring = scoringOf('distance', 'nearest', job, target, { keepsScores: true });
    const parameters = new PackedParameters(scoring.plan, target.frame, job);
    const scale = Math.min((parameters.longest / job.bandwidth) ** 2, LARGEST_FACTOR);
    const settings = { scale, reach: job.flat ? FLAT_REACH : 0 };
    const summing = softSumming({ ...scoring, settings }, 'kernel', 'none');
    return sumForm(summing, parameters, ({ weight, deviation }) => ({ weight, deviation }));
  },
};
