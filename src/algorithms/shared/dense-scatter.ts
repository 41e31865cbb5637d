import { roundUp, rowOf } from '../../core/arrays.js';
import { congruence, invertLower } from '../../core/triangular.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { padded, RUN, reshape } from '../../gpu/runtime/extents.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import {
  sumProducts,
  sumWhitenedProducts,
  whitenRows,
} from '../../kernels/portable/mixture/compiled.js';

/**
 * Float32 sums of δδᵀ are good to 1e-7 of a component's widest variance, which can exceed the whole
 * of its thinnest. So flat components are summed in their own whitened coordinates, where every
 * direction has a variance near 1. These are the factors that whiten, on the host and on the device.
 */
export interface Whitening {
  readonly factors: Float64Array;
  readonly tensor: Tensor;
}

/** The 2×2 squares that cover the lower triangle: two columns a, then two columns b. */
function squaresOf(columns: number): Float32Array<ArrayBuffer> {
  const next = (d: number): number => Math.min(d + 1, columns - 1);
  const corners: number[] = [];
  for (let a = 0; a < columns; a += 2) {
    for (let b = 0; b <= a; b += 2) corners.push(a, next(a), b, next(b));
  }
  return new Float32Array(corners);
}

/** How many of them lie above the matrix's row `a`. */
function squaresAbove(a: number): number {
  const half = a >> 1;
  return (half * (half + 1)) / 2;
}

/** The sums that `launchScatter` keeps for each component and run. */
export function scatterSums(columns: number): number {
  return 4 * squaresAbove(roundUp(columns, 2));
}

/** Records the sums Σpδδᵀ of each run of rows, as runs × squares × 4·padded(M). */
export function launchScatter(
  tile: Tile,
  shares: Tensor,
  anchors: Tensor,
  whitening?: Whitening,
): Tensor {
  const { gpu, data, paddedRows, columns } = tile;
  const [, width] = shares.shape;
  const corners = squaresOf(columns);
  const squares = gpu.upload(corners, [corners.length / 4, 4]);
  const shape = [tile.runs, corners.length / 4, 4 * width];
  if (!whitening) {
    return gpu.launch(sumProducts, shape, { run: RUN }, data, shares, anchors, squares);
  }
  const wide = [paddedRows, columns * width];
  const flat = gpu.launch(whitenRows, wide, { columns, width }, data, anchors, whitening.tensor);
  const whitened = reshape(flat, [paddedRows, columns, width]);
  return gpu.launch(sumWhitenedProducts, shape, { run: RUN }, whitened, shares, squares);
}

/** M×D×D, in the data's units, from the sums of `launchScatter`. */
export function unpackScatter(
  { frame, columns }: Tile,
  count: number,
  sums: Float64Array,
  whitening?: Whitening,
): Float64Array {
  const area = columns * columns;
  const width = padded(count);
  const scatter = new Float64Array(count * area);
  for (let a = 0; a < columns; a++) {
    for (let b = 0; b <= a; b++) {
      const unit = whitening ? 1 : frame.unit[a] * frame.unit[b];
      const lane = 4 * width * (squaresAbove(a) + (b >> 1)) + 2 * (a % 2) + (b % 2);
      for (let m = 0, first = 0; m < count; m++, first += area) {
        const sum = sums[lane + 4 * m] * unit;
        scatter[first + a * columns + b] = scatter[first + b * columns + a] = sum;
      }
    }
  }
  for (let m = 0; whitening && m < count; m++) {
    const unwhiten = invertLower(rowOf(whitening.factors, m, area), columns);
    scatter.set(congruence(unwhiten, rowOf(scatter, m, area), columns), m * area);
  }
  return scatter;
}
