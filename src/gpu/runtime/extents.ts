// Passes need these at once. In a file apart, they leave the rest of the runtime to load with a GPU.
import { clamp, roundUp } from '../../core/arrays.js';
import type { Tensor } from './driver.js';

/** Kernels sum this many rows in a thread. Tiles are padded to whole runs, with rows of weight 0. */
export const RUN = 256;

/** Coordinates are cut off at this many units, where sums of their squares are still finite. */
export const FARTHEST = 2 ** 40;

/** A value, cut off at ±`limit`. The test is several times faster than `clamp` alone. */
export function inRange(value: number, limit = FARTHEST): number {
  return Math.abs(value) <= limit ? value : clamp(value, limit);
}

/** Times any coordinate, this is still a finite float32. */
export const LARGEST_FACTOR = 1e22;

/** Clusters are padded to a multiple of a thread's four lanes. */
export function padded(count: number): number {
  return roundUp(count, 4);
}

/** The same floats, read with another shape. */
export function reshape(tensor: Tensor, shape: readonly number[]): Tensor {
  return { ...tensor, shape };
}

/**
 * An output that leaves the rest of a tensor as it is. Parts have the sizes of `roomForPart`, and lie
 * end to end, the largest first.
 */
export function partOf({ memory }: Tensor, offset: number, shape: readonly number[]): Tensor {
  return { memory, shape, offset };
}
