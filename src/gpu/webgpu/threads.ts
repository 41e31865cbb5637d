import { product } from '../../core/arrays.js';
import type { Block } from '../../core/kernel.js';
import { axesOf, type Launch } from '../runtime/driver.js';

const THREADS_PER_GROUP = 256;
const WARP = 32;
/** Along one axis of a dispatch. */
const MOST_GROUPS = 65_535;

/** How a launch's work is dealt out. */
export interface Arrangement {
  readonly block?: Block;
  readonly workgroup: readonly number[];
}

/** The threads along x, y and z. */
export function threadsOf({ kernel, output }: Launch, block: Block = { x: 1, y: 1 }): number[] {
  const [x, y, z] = axesOf(output.shape, kernel.lanes);
  return [Math.ceil(x / block.x), Math.ceil(y / block.y), z];
}

/**
 * GPU.js's fixed 8×8 workgroup idles on narrow outputs, and reaches only 524,280 rows.
 * This one follows the output's shape.
 */
function workgroupOf(threads: readonly number[]): number[] {
  const [width, height, depth] = threads.map((length) =>
    Math.min(THREADS_PER_GROUP, 2 ** (32 - Math.clz32(length - 1))),
  );
  // Threads that run together should share a row of the output, and so what they read.
  const together = threads[1] > MOST_GROUPS * (THREADS_PER_GROUP / WARP) ? 8 : WARP;
  const x = Math.min(width, Math.max(together, THREADS_PER_GROUP / height));
  const y = Math.min(height, THREADS_PER_GROUP / x);
  // Deep outputs are sums over runs of rows. They have few threads, and small groups spread those wider.
  return [x, y, Math.min(depth, Math.max(WARP / (x * y), 1))];
}

/** In the kernel's blocks, if it has any, and they leave `enoughThreads` to keep the device busy. */
export function arrange(launch: Launch, enoughThreads: number): Arrangement {
  const { block } = launch.kernel;
  const threads = threadsOf(launch);
  if (block && product(threads) >= enoughThreads * block.x * block.y) {
    const fitted = { x: Math.min(block.x, threads[0]), y: Math.min(block.y, threads[1]) };
    return { block: fitted, workgroup: workgroupOf(threadsOf(launch, fitted)) };
  }
  return { workgroup: workgroupOf(threads) };
}
