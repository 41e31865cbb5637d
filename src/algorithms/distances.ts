import type { Pass } from '../backends/pass.js';
import { largest } from '../core/arrays.js';
import type { Centers, Cost } from '../core/passes.js';
import * as cpu from '../cpu/centers.js';
import * as reference from '../cpu/reference/centers.js';
import type { Tensor } from '../gpu/driver.js';
import { type DevicePoints, padded, type Tile } from '../gpu/tile.js';
import { distanceMatrix } from '../kernels/centers/compiled.js';
import { bestColumn } from '../kernels/matrix/compiled.js';

/** The columns of `bestColumn`'s output. */
export const BEST = { label: 0, value: 1, weightedValue: 3 } as const;

export function centersOf(centers: Float64Array, columns: number): Centers {
  return { count: (centers.length / columns) | 0, columns, centers };
}

export function distanceCost({ count, columns }: Centers): Cost {
  return { work: count * (columns + 2), scratch: padded(count) };
}

export interface DeviceDistances {
  readonly points: DevicePoints;
  /** N × padded(K), in multiples of `unit`. */
  readonly matrix: Tensor;
  readonly unit: number;
}

export function launchDistances(tile: Tile, { count, columns, centers }: Centers): DeviceDistances {
  const { gpu, frame } = tile;
  const longest = largest(frame.unit);
  const points = tile.uploadPoints(centers);
  const scales = gpu.upload(
    Float32Array.from(frame.unit, (unit) => unit / longest),
    [columns],
  );
  const shape = [tile.paddedRows, padded(count)];
  const matrix = gpu.launch(distanceMatrix, shape, { columns }, tile.data, points.tensor, scales);
  return { points, matrix, unit: longest ** 2 };
}

/** Finds the smallest (`sign` −1) or largest (1) of the first `count` entries of each row. */
export function launchBest(tile: Tile, matrix: Tensor, count: number, sign: -1 | 1): Tensor {
  return tile.gpu.launch(bestColumn, [tile.paddedRows, 4], { count, sign }, matrix, tile.weights);
}

export function readLabels(tile: Tile, best: Tensor): Promise<Float64Array> {
  return tile.readColumns(best, BEST.label, 1);
}

/** N×K squared distances. */
export const distancesPass: Pass<Centers, Float64Array> = {
  cost: distanceCost,
  reference: reference.squaredDistances,
  cpu: cpu.squaredDistances,
  gpu(tile, job) {
    const { matrix, unit } = launchDistances(tile, job);
    return tile.readColumns(matrix, 0, job.count, unit);
  },
};

/** Each row's nearest centre. */
export const nearestLabelPass: Pass<Centers, Float64Array> = {
  cost: distanceCost,
  reference: reference.nearestLabels,
  cpu: cpu.nearestLabels,
  gpu(tile, job) {
    return readLabels(tile, launchBest(tile, launchDistances(tile, job).matrix, job.count, -1));
  },
};

/** Each row's squared distance to its nearest centre. */
export const nearestDistancePass: Pass<Centers, Float64Array> = {
  cost: distanceCost,
  reference: reference.nearestDistances,
  cpu: cpu.nearestDistances,
  gpu(tile, job) {
    const { matrix, unit } = launchDistances(tile, job);
    return tile.readColumns(launchBest(tile, matrix, job.count, -1), BEST.value, 1, unit);
  },
};
