import { rowOf } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { Gaussians } from '../../core/passes.js';
import { congruence, invertLower } from '../../core/triangular.js';
import { reshape } from '../../gpu/commands.js';
import { RUN } from '../../gpu/device-rows.js';
import type { Tensor } from '../../gpu/driver.js';
import { padded, type Tile } from '../../gpu/tile.js';
import { sumProducts, sumWhitenedProducts, whitenRows } from '../../kernels/mixture/compiled.js';
import type { Expectation } from './expectation.js';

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
  const area = columns * columns;
  const width = padded(count);
  const whitened = whitens(gaussians);
  const scatter = new Float64Array(count * area);
  for (let a = 0, pair = 0; a < columns; a++) {
    for (let b = 0; b <= a; b++, pair += width) {
      const unit = whitened ? 1 : frame.unit[a] * frame.unit[b];
      for (let m = 0, first = 0; m < count; m++, first += area) {
        scatter[first + a * columns + b] = scatter[first + b * columns + a] = sums[pair + m] * unit;
      }
    }
  }
  for (let m = 0; whitened && m < count; m++) {
    const unwhiten = invertLower(rowOf(factors, m, area), columns);
    scatter.set(congruence(unwhiten, rowOf(scatter, m, area), columns), m * area);
  }
  return scatter;
}
