import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Store } from '../../../gpu/runtime/store.js';
import {
  findSegment,
  sumBlocks,
  sumSegments,
} from '../../../kernels/portable/alignment/compiled.js';

/** Long arrays are held as pages, since a float32 index stops counting at 2²⁴. */
const BLOCK = 64;
export const PAGE = BLOCK * BLOCK;
const PAGE_BITS = 12;

/** Enough for a segment of 2²⁴ values: its pages, and blocks and single values at both ends. */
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

/** For each of `length` places, which of the first `count` starts its segment has. */
export function launchSearch(gpu: Commands, starts: Tensor, count: number, length: number): Tensor {
  return gpu.launch(findSegment, pagesFor(length), { page: PAGE }, starts, count);
}

/** The sums of paged values between consecutive starts, but for the first `skipped` of each, in stages. */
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
  return gpu.launch(
    sumSegments,
    pagesFor(count),
    constants,
    values,
    blocks,
    pages,
    starts,
    count,
    skipped,
  );
}
