import type { Driver } from '../runtime/driver.js';

/** WebGPU lists no adapters, but a laptop with two answers these preferences differently. */
export async function preferredAdapters(gpu: GPU): Promise<GPUAdapter[]> {
  const adapters: GPUAdapter[] = [];
  for (const powerPreference of ['high-performance', 'low-power'] as const) {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (adapter) adapters.push(adapter);
  }
  return adapters;
}

/** One driver for each name among them. WebGPU has nothing else by which to tell adapters apart. */
export async function openAdapters(
  adapters: readonly GPUAdapter[],
  remedy: string,
  noteOn?: (adapter: GPUAdapter) => string | undefined,
): Promise<Driver[]> {
  if (adapters.length === 0) throw new Error(`WebGPU found no adapter. ${remedy}`);
  const { describeAdapter, WebGpuDriver, wishesOf } = await import('./driver.js');
  const drivers: Driver[] = [];
  for (const adapter of adapters) {
    if (drivers.some(({ description }) => description === describeAdapter(adapter))) continue;
    const device = await adapter.requestDevice(wishesOf(adapter)).catch((error: unknown) => {
      // A second adapter that will not start is no reason to give up the first.
      if (drivers.length === 0) throw error;
    });
    if (device) drivers.push(new WebGpuDriver(adapter, device, noteOn?.(adapter)));
  }
  return drivers;
}
