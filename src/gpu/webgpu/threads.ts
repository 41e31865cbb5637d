import { axesOf, type Launch } from '../runtime/driver.js';

const THREADS_PER_GROUP = 256;
const WARP = 32;
/** Along one axis of a dispatch. */
const MOST_GROUPS = 65_535;

/** The threads along x, y and z. */
export function threadsOf({ kernel, output }: Launch): number[] {
  return axesOf(output.shape, kernel.lanes);
}

/**
 * GPU.js's fixed 8×8 workgroup idles on narrow outputs, and reaches only 524,280 rows.
 * This one follows the output's shape.
 */
export function workgroupOf(launch: Launch): number[] {
  const threads = threadsOf(launch);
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
