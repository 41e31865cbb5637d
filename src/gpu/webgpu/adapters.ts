import type { Driver } from '../runtime/driver.js';

/** WebGPU lists no adapters, but a laptop with two answers these preferences differently. */
export async function openAdapters(gpu: GPU, remedy: string): Promise<Driver[]> {
  const { describeAdapter, WebGpuDriver, wishesOf } = await import('./driver.js');
  const drivers: Driver[] = [];
  for (const powerPreference of ['high-performance', 'low-power'] as const) {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (adapter && drivers[0]?.description !== describeAdapter(adapter)) {
      const device = await adapter.requestDevice(wishesOf(adapter)).catch((error: unknown) => {
        // A second adapter that will not start is no reason to give up the first.
        if (drivers.length === 0) throw error;
      });
      if (device) drivers.push(new WebGpuDriver(adapter, device));
    }
  }
  if (drivers.length === 0) throw new Error(`WebGPU found no adapter. ${remedy}`);
  return drivers;
}
