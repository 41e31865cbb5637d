import { range, rowOf } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { Gaussians } from '../../core/passes.js';
import { congruence, invertLower, symmetric } from '../../core/triangular.js';
import { reshape } from '../../gpu/commands.js';
import { RUN } from '../../gpu/device-rows.js';
import type { Tensor } from '../../gpu/driver.js';
import { padded, type Tile } from '../../gpu/tile.js';
import { sumProducts, sumWhitenedProducts, whitenRows } from '../../kernels/mixture/compiled.js';
import type { Expectation } from './expectation.js';
import { concatenate } from './mixture.js';

/**
 * Float32 sums of δδᵀ are good to 1e-7 of a component's widest variance, which can exceed the whole
 * of its thinnest. So flat components are summed in their own whitened coordinates, where every
 * direction has a variance near 1.
 */
export function whitens({ count, columns, collinear }: Gaussians): boolean {
  return collinear && columns * padded(count) <= LIMITS.rowScratch;
}

/** The pairs (a, b) with b ≤ a. */
function uploadPairs({ gpu, columns }: Tile): Tensor {
  const pairs: number[] = [];
  for (let a = 0; a < columns; a++) for (let b = 0; b <= a; b++) pairs.push(a, b);
  return gpu.upload(new Float32Array(pairs), [pairs.length / 2, 2]);
}

/** runs × pairs × padded(M). */
export function launchScatter(
  tile: Tile,
  gaussians: Gaussians,
  { apriori, factors }: Expectation,
  anchors: Tensor,
): Tensor {
  const { gpu, data, paddedRows, columns } = tile;
  const width = padded(gaussians.count);
  const pairs = uploadPairs(tile);
  const shape = [tile.runs, pairs.shape[0], width];
  if (!whitens(gaussians)) {
    return gpu.launch(sumProducts, shape, { run: RUN }, data, apriori, anchors, pairs);
  }
  const wide = [paddedRows, columns * width];
  const flat = gpu.launch(whitenRows, wide, { columns, width }, data, anchors, factors);
  const whitened = reshape(flat, [paddedRows, columns, width]);
  return gpu.launch(sumWhitenedProducts, shape, { run: RUN }, whitened, apriori, pairs);
}

/** M×D×D, in the data's units, from the sums of `launchScatter`. */
export function unpackScatter(
  { frame }: Tile,
  gaussians: Gaussians,
  sums: Float64Array,
): Float64Array {
  const { count, columns, factors } = gaussians;
  const matrices = range(count).map((m) => {
    const sum = (a: number, b: number): number => sums[((a * (a + 1)) / 2 + b) * padded(count) + m];
    if (!whitens(gaussians)) {
      return symmetric(columns, (a, b) => sum(a, b) * frame.unit[a] * frame.unit[b]);
    }
    const unwhiten = invertLower(rowOf(factors, m, columns ** 2), columns);
    return congruence(unwhiten, symmetric(columns, sum), columns);
  });
  return concatenate(matrices);
}
