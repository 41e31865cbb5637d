import type { Driver } from './runtime/driver.js';

export type GpuName = 'webgpu' | 'webgl2' | 'webgl' | 'headlessgl';

/** An opener's failure, when the user has installed a package that does not load. */
export class BrokenInstall extends Error {}

/**
 * How Node, or a browser, opens each back end: one driver for each adapter, the fastest first.
 * An opener rejects with what to install or enable. `#platform` resolves to the right one.
 */
export type Platform = Record<GpuName, () => Promise<Driver[]>> & {
  /** Whether that back end is sure to have no real GPU, so that `'auto'` need not start it. */
  readonly lacksHardware?: (name: GpuName) => boolean;
  /** The bytes of memory that this process may have, where that is known. */
  readonly hostMemory?: () => number;
};
