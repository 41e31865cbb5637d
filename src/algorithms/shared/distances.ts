import type { RowPass } from '../../backends/pass.js';
import { clamp, columnOf, largest, range, rowOf } from '../../core/arrays.js';
import type { Centers, Cost, Metric } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { centersSchema } from '../../core/message-schemas.js';
import { whiten } from '../../core/triangular.js';
import * as plain from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/centers.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { FARTHEST, padded, RUN, reshape } from '../../gpu/runtime/extents.js';
import { Readout } from '../../gpu/runtime/readout.js';
import type { DevicePoints, Tile } from '../../gpu/runtime/tile.js';
import { distanceMatrix, nearestCenter } from '../../kernels/portable/centers/compiled.js';
import { bestColumn } from '../../kernels/portable/matrix/compiled.js';
import { whitenRows } from '../../kernels/portable/mixture/compiled.js';
import type { Rows } from '../../sources/rows.js';
import { eachNearest } from './filled-centers.js';
import { PackedParameters } from './tuned/parameters.js';
import {
  hasTunedMetric,
  labelling,
  readFirst,
  readShares,
  rowForm,
  scoringOf,
} from './tuned/scoring.js';
import { sumsFit } from './tuned/summing.js';

/** The columns of `bestColumn`'s output. */
export const BEST = { label: 0, value: 1, weighted: 3 } as const;

export function centersOf(centers: Float64Array, columns: number, metric?: Metric): Centers {
  return { count: (centers.length / columns) | 0, columns, centers, metric };
}

export function isEuclidean(job: Centers): boolean {
  return !job.metric;
}

export function distanceCost({ count, columns, metric }: Omit<Centers, 'centers'>): Cost {
  const whitened = metric?.whitening ? columns : 0;
  // A pass that also sums deviations keeps D×K partial sums for each run of rows.
  const scratch = Math.max(padded(count) * Math.max(1, (columns + 2) / RUN), whitened);
  return { work: count * (columns + 2) + whitened ** 2, scratch };
}

export interface DeviceDistances {
  readonly points: DevicePoints;
  /** N × padded(K) by fours, in multiples of `unit`. */
  readonly matrix: Tensor;
  readonly unit: number;
}

/** The power of two in whose multiples whitened rows are no larger than the frame's own. */
function whitenedUnit({ frame, columns }: Tile, factor: Float64Array): number {
  const scaled = factor.map((entry, at) => Math.abs(entry) * frame.unit[at % columns]);
  return 2 ** Math.ceil(Math.log2(largest(scaled) || 1));
}

/** The tile's rows and the centres, both as W(x − the frame's origin). */
function launchWhitened(
  tile: Tile,
  { count, columns, centers }: Centers,
  factor: Float64Array,
): Tensor[] {
  const { gpu, frame, data } = tile;
  const scaled = Float32Array.from(factor, (entry, at) => entry * frame.unit[at % columns]);
  const factors = gpu.upload(scaled, [columns, columns, 1]);
  const origin = gpu.upload(new Float32Array(columns), [columns, 1]);
  const whitened = whiten(centers, factor, frame.origin);
  return [
    gpu.launch(whitenRows, data.shape, { columns, width: 1 }, data, origin, factors),
    tile.uploadByCluster([columns], count, (d, k) => clamp(whitened[k * columns + d], FARTHEST)),
  ];
}

/** The rows and the centres as the distance kernels take them. */
export function launchOperands(
  tile: Tile,
  job: Centers,
): { points: DevicePoints; operands: [Tensor, Tensor, Tensor]; longest: number } {
  const { gpu, frame } = tile;
  const { columns, metric: { scales, whitening } = {} } = job;
  const points = tile.uploadPoints(job.centers);
  const whitened = whitening && whitenedUnit(tile, whitening.factor);
  const factor = whitened && whitening.factor.map((entry) => entry / whitened);
  const [rows, centers] = factor ? launchWhitened(tile, job, factor) : [tile.data, points.tensor];
  const lengths = frame.unit.map((unit, d) => whitened ?? unit * (scales?.[d] ?? 1));
  const longest = largest(lengths) || 1;
  const relative = gpu.upload(new Float32Array(lengths.map((length) => length / longest)), [
    columns,
  ]);
  return { points, operands: [rows, centers, relative], longest };
}

export function launchDistances(tile: Tile, job: Centers): DeviceDistances {
  const { points, operands, longest } = launchOperands(tile, job);
  const constants = { columns: job.columns, power: job.metric?.manhattan ? 1 : 2 };
  const matrix = tile.byFours(job.count, (shape) =>
    tile.gpu.launch(distanceMatrix, shape, constants, ...operands),
  );
  return { points, matrix, unit: longest ** constants.power };
}

/** Up to this many coordinates of centres, one thread can measure them all. */
const MOST_FOR_A_THREAD = 4096;

/** Past this many columns, storing N×K numbers costs little beside the reads that it lets threads share. */
export const FEW_COLUMNS = 16;

/** As `matrix`, N×4: the nearest centre, its distance, the row's weight, and their product. */
export function launchNearest(tile: Tile, job: Centers): DeviceDistances {
  const { count, columns } = job;
  if (columns > FEW_COLUMNS || count * columns > MOST_FOR_A_THREAD || job.metric?.manhattan) {
    const distances = launchDistances(tile, job);
    return { ...distances, matrix: launchBest(tile, distances.matrix, count, -1) };
  }
  const { points, operands, longest } = launchOperands(tile, job);
  const constants = { columns, count, width: padded(count) };
  const matrix = tile.gpu.launch(
    nearestCenter,
    [tile.paddedRows, 4],
    constants,
    ...operands,
    tile.weights,
  );
  return { points, matrix, unit: longest ** 2 };
}

/** Finds the smallest (`sign` −1) or largest (1) of the first `count` entries of each row by fours. */
export function launchBest(tile: Tile, matrix: Tensor, count: number, sign: -1 | 1): Tensor {
  return tile.byRow((shape) =>
    tile.gpu.launch(bestColumn, shape, { count, sign }, matrix, tile.weights),
  );
}

export function readLabels(tile: Tile, best: Tensor): Readout<Float64Array> {
  return tile.readColumns(best, BEST.label, 1);
}

/** N×K distances, squared unless the metric is Manhattan. */
export const distancesPass: RowPass<Centers> = {
  name: 'distances',
  jobSchema: centersSchema,
  width: ({ count }) => count,
  cost: distanceCost,
  reference: reference.distances,
  plain: plain.distances,
  wasm: wasm.distances,
  portable(tile, job) {
    const { matrix, unit } = launchDistances(tile, job);
    return tile.readFours(matrix, job.count, unit);
  },
  wgsl(job, target) {
    if (!hasTunedMetric(job)) return undefined;
    const scoring = scoringOf('distance', 'nearest', job, target, { keepsScores: true, runs: 1 });
    const parameters = new PackedParameters(scoring.plan, target.frame, job);
    return rowForm(scoring, parameters, (tile, scored) =>
      readShares(tile, scoring, scored, 'score', parameters.longest ** 2),
    );
  },
};

/** Each row's nearest centre. */
export const nearestLabelPass: RowPass<Centers> = {
  name: 'nearest label',
  jobSchema: centersSchema,
  width: () => 1,
  cost: distanceCost,
  reference: reference.nearestLabels,
  plain: plain.nearestLabels,
  wasm: wasm.nearestLabels,
  filled: (rows, job, visit) =>
    eachNearest(rows, nearestLabelPass, job, (pairs, first) =>
      visit(columnOf(pairs, BEST.label, 2), first),
    ),
  isScreened: isEuclidean,
  portable: (tile, job) => readLabels(tile, launchNearest(tile, job).matrix),
  wgsl(job, target) {
    if (!hasTunedMetric(job)) return undefined;
    const scoring = labelling(job, target, 1);
    return rowForm(scoring, new PackedParameters(scoring.plan, target.frame, job), readFirst);
  },
};

/** Each row's nearest centre, and its distance. */
export const nearestPass: RowPass<Centers> = {
  name: 'nearest',
  jobSchema: centersSchema,
  width: () => 2,
  cost: distanceCost,
  reference: reference.nearestPairs,
  plain: plain.nearestPairs,
  wasm: wasm.nearestPairs,
  filled: (rows, job, visit) => eachNearest(rows, nearestLabelPass, job, visit),
  isScreened: isEuclidean,
  portable(tile, job) {
    const { matrix, unit } = launchNearest(tile, job);
    return tile.readColumns(matrix, BEST.label, 2).map((pairs) => {
      for (let at = BEST.value; at < pairs.length; at += 2) pairs[at] *= unit;
      return pairs;
    });
  },
  wgsl(job, target) {
    if (!hasTunedMetric(job)) return undefined;
    const scoring = scoringOf('distance', 'nearest', job, target, { runs: 1 });
    const parameters = new PackedParameters(scoring.plan, target.frame, job);
    const unit = parameters.longest ** 2;
    return rowForm(
      scoring,
      parameters,
      ({ rows }, { first, second }) =>
        new Readout([reshape(first, [rows]), reshape(second, [rows])], ([labels, distances]) => {
          const pairs = new Float64Array(2 * rows);
          for (let i = 0; i < rows; i++) {
            pairs[2 * i] = labels[i];
            pairs[2 * i + 1] = distances[i] * unit;
          }
          return pairs;
        }),
    );
  },
};

/** The job's centres in groups of at most `size`, each with the number of its first. */
export function inGroups<Job extends Centers>(
  job: Job,
  size: number,
): { group: Job; first: number }[] {
  const { count, columns } = job;
  return range(Math.ceil(count / size)).map((group) => {
    const centers = rowOf(job.centers, group, size * columns);
    return { group: { ...job, ...centersOf(centers, columns, job.metric) }, first: group * size };
  });
}

/** N×K, among any number of centres. */
export async function allDistances(data: Rows, job: Centers): Promise<Float64Array> {
  if (job.count <= LIMITS.clusters) return data.collect(distancesPass, job);
  const matrix = new Float64Array(data.summary.rows * job.count);
  for (const { group, first } of inGroups(job, LIMITS.clusters)) {
    await data.each(distancesPass, group, (part, firstRow) => {
      for (let i = 0; i < part.length / group.count; i++) {
        matrix.set(rowOf(part, i, group.count), (firstRow + i) * job.count + first);
      }
    });
  }
  return matrix;
}

/** Whether tuned shaders take all of the job's centres on these rows. */
export function runsTuned({ tuned }: Rows, job: Centers): boolean {
  return Boolean(tuned) && hasTunedMetric(job) && sumsFit(job, 'none');
}

/** How many of the job's centres one pass takes. */
export function centersAPass(data: Rows, job: Centers): number {
  return runsTuned(data, job) ? LIMITS.kMeansClusters : LIMITS.clusters;
}

export interface Nearest {
  readonly labels: Int32Array;
  readonly distances: Float64Array;
}

/** Each row's nearest centre and its distance, among any number of centres. */
export async function findNearest(data: Rows, job: Centers): Promise<Nearest> {
  const labels = new Int32Array(data.summary.rows);
  const distances = new Float64Array(labels.length).fill(Infinity);
  for (const { group, first } of inGroups(job, centersAPass(data, job))) {
    await data.each(nearestPass, group, (pairs, firstRow) => {
      for (let at = 0, row = firstRow; at < pairs.length; at += 2, row++) {
        if (pairs[at + 1] >= distances[row]) continue;
        labels[row] = first + pairs[at];
        distances[row] = pairs[at + 1];
      }
    });
  }
  return { labels, distances };
}

/** The same, where the distances are not needed. */
export async function nearestLabels(data: Rows, job: Centers): Promise<Int32Array> {
  if (job.count > centersAPass(data, job)) return (await findNearest(data, job)).labels;
  return data.labels(nearestLabelPass, job);
}

/** One row's nearest centre and its distance, on this thread. */
export function nearestOfRow(row: number[], job: Centers): { label: number; distance: number } {
  const values = new Float64Array(row);
  const block = { rows: 1, columns: job.columns, values, weights: Float64Array.of(1) };
  const pair = nearestPass.plain(block, job);
  return { label: pair[BEST.label], distance: pair[BEST.value] };
}
