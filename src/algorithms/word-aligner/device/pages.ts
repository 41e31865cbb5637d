import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Store } from '../../../gpu/runtime/store.js';
import {
  findSegment,
  sumBlocks,
  sumSegments,
} from '../../../kernels/portable/alignment/compiled.js';

/** A long array is held as pages, because a float32 index is exact only up to 2²⁴. */
const BLOCK = 64;
export const PAGE = BLOCK * BLOCK;
const PAGE_BITS = 12;

/** This many steps sum 2²⁴ values: whole pages, and then blocks and single values at both ends. */
const MOST_STEPS = 2 ** 24 / PAGE + 4 * BLOCK;

export function pagesFor(length: number): number[] {
  return [Math.ceil(length / PAGE), PAGE];
}

/** Uploads whole numbers as [page, offset]. */
export function uploadPlaces(store: Store, places: Int32Array): Promise<Tensor> {
  return store.upload([places.length, 2], (piece, offset) => {
    for (let at = 0, k = offset / 2; at < piece.length; at += 2, k++) {
      piece[at] = places[k] >> PAGE_BITS;
      piece[at + 1] = places[k] & (PAGE - 1);
    }
  });
}

/** For each index below `length`, finds its segment among the first `count` of `starts`. */
export function launchSearch(gpu: Commands, starts: Tensor, count: number, length: number): Tensor {
  return gpu.launch(findSegment, pagesFor(length), { page: PAGE }, starts, count);
}

/**
 * Sums each segment of `values`, leaving out its first `skipped`. Blocks and pages are summed
 * first, which keeps both the loops and the rounding errors small.
 */
export function launchSegmentSums(
  gpu: Commands,
  values: Tensor,
  starts: Tensor,
  skipped: number,
): Tensor {
  const [length] = values.shape;
  const count = starts.shape[0] - 1;
  const blocks = gpu.launch(sumBlocks, [length, BLOCK], { block: BLOCK }, values);
  const pages = gpu.launch(sumBlocks, [length, 1], { block: BLOCK }, blocks);
  const constants = { page: PAGE, block: BLOCK, steps: MOST_STEPS };
  const args = [values, blocks, pages, starts, count, skipped] as const;
  return gpu.launch(sumSegments, pagesFor(count), constants, ...args);
}
