import type { Driver } from './runtime/driver.js';

export type GpuName = 'webgpu' | 'webgl2' | 'webgl' | 'headlessgl';

/**
 * How Node, or a browser, opens each back end: one driver for each adapter, the fastest first.
 * An opener rejects with what to install or enable. `#platform` resolves to the right one.
 */
export type Platform = Record<GpuName, () => Promise<Driver[]>> & {
  /** The bytes of memory that this process may have, where that is known. */
  readonly hostMemory?: () => number;
};
