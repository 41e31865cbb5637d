import { clamp, product } from '../../core/arrays.js';
import type { Frame } from '../../data/frame.js';
import { sliceMatrix } from '../../kernels/portable/matrix/compiled.js';
import type { Commands } from './commands.js';
import type { Tensor } from './driver.js';
import { FARTHEST, LARGEST_FACTOR, padded, RUN, reshape } from './extents.js';
import { Readout } from './readout.js';
import { reduce, sumsOf } from './reduction.js';

/** Points as kernels take them. */
export interface DevicePoints {
  /** D × padded(K), so that neighbouring lanes read neighbouring floats. */
  readonly tensor: Tensor;
  /** K×D: where the points are after rounding to float32, less where they were meant to be. */
  readonly error: Float64Array;
}

/** As `DevicePoints`, before they go up. */
export function roundPoints(
  points: Float64Array,
  { origin, unit }: Frame,
): { values: Float32Array<ArrayBuffer>; error: Float64Array } {
  const columns = origin.length;
  const count = points.length / columns;
  const width = padded(count);
  const values = new Float32Array(columns * width);
  const error = new Float64Array(points.length);
  for (let d = 0; d < columns; d++) {
    for (let k = 0, at = d; k < count; k++, at += columns) {
      const exact = (points[at] - origin[d]) / unit[d];
      values[d * width + k] = clamp(exact, FARTHEST);
      error[at] = (values[d * width + k] - exact) * unit[d];
    }
  }
  return { values, error };
}

/** Consecutive rows on a device, and the means to run a pass over them. */
export class Tile {
  readonly paddedRows: number;
  readonly columns: number;
  /** Row sums come in this many parts. */
  readonly runs: number;

  constructor(
    readonly gpu: Commands,
    readonly rows: number,
    /** paddedRows × D, in the coordinates of `frame`. */
    readonly data: Tensor,
    readonly frame: Frame,
    /** One for each padded row, in multiples of `weightUnit`. */
    readonly weights: Tensor,
    readonly weightUnit: number,
  ) {
    [this.paddedRows, this.columns] = data.shape;
    this.runs = this.paddedRows / RUN;
  }

  /** Uploads `entry(index, cluster)` with the clusters along the last axis, padded with `filler`. */
  uploadByCluster(
    shape: readonly number[],
    count: number,
    entry: (index: number, cluster: number) => number,
    filler = 0,
  ): Tensor {
    const width = padded(count);
    const height = product(shape);
    const values = new Float32Array(height * width).fill(filler);
    for (let index = 0; index < height; index++) {
      for (let k = 0; k < count; k++) values[index * width + k] = entry(index, k);
    }
    return this.gpu.upload(values, [...shape, width]);
  }

  /** Uploads K rows of factors that multiply the data's columns, as `shape` × padded(K). Zeros fill it up. */
  uploadFactors(factors: Float64Array, count: number, shape: readonly number[]): Tensor {
    const { unit } = this.frame;
    const size = factors.length / count;
    const width = padded(count);
    const values = new Float32Array(product(shape) * width);
    for (let at = 0; at < size; at++) {
      const scale = unit[at % unit.length];
      for (let k = 0; k < count; k++)
        values[at * width + k] = clamp(factors[k * size + at] * scale, LARGEST_FACTOR);
    }
    return this.gpu.upload(values, [...shape, width]);
  }

  /** Uploads K×D points given in the data's units. */
  uploadPoints(points: Float64Array): DevicePoints {
    const { values, error } = roundPoints(points, this.frame);
    return { tensor: this.gpu.upload(values, [this.columns, values.length / this.columns]), error };
  }

  /** N × padded(K). */
  shapeFor(count: number): number[] {
    return [this.paddedRows, padded(count)];
  }

  /**
   * Runs a kernel whose lanes are four rows, into N × padded(K) "by fours": row i's entry k lies at
   * [⌊i/4⌋][k][i mod 4]. Its threads share their reads of the data, and its readers' reads coalesce.
   */
  byFours(count: number, launch: (shape: number[]) => Tensor): Tensor {
    const [fours, width] = [this.paddedRows / 4, padded(count)];
    return reshape(launch([fours, 4 * width]), [fours, width, 4]);
  }

  /** Runs a kernel that reads a matrix by fours with a thread for each row, into N×4. */
  byRow(launch: (shape: number[]) => Tensor): Tensor {
    return reshape(launch([this.paddedRows / 4, 16]), [this.paddedRows, 4]);
  }

  /** Sums over the first axis, on the device. */
  reduce(tensor: Tensor): Tensor {
    return reduce(this.gpu, tensor);
  }

  /** The weighted sums over each tensor's first axis. */
  readSums(...tensors: Tensor[]): Readout<Float64Array[]> {
    return sumsOf(this.gpu, tensors, this.weightUnit);
  }

  /** The first `count` columns of a matrix by fours, row after row, times `unit`. */
  readFours(matrix: Tensor, count: number, unit = 1): Readout<Float64Array> {
    const [, width] = matrix.shape;
    return new Readout([matrix], ([values]) => {
      const entries = new Float64Array(this.rows * count);
      for (let row = 0, at = 0; row < this.rows; row++) {
        const first = (row - (row % 4)) * width + (row % 4);
        for (let k = 0; k < count; k++) entries[at++] = values[first + 4 * k] * unit;
      }
      return entries;
    });
  }

  /** Some columns of a matrix with one row for each of the tile's. */
  readColumns(matrix: Tensor, first: number, count: number): Readout<Float64Array> {
    const wanted =
      count === matrix.shape[1]
        ? matrix
        : this.gpu.launch(sliceMatrix, [this.paddedRows, count], {}, matrix, 0, first);
    return new Readout(
      [reshape(wanted, [this.rows, count])],
      ([values]) => new Float64Array(values),
    );
  }
}
