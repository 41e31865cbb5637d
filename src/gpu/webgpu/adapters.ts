import type { Driver } from '../runtime/driver.js';

/** WebGPU lists no adapters, but a laptop with two answers these preferences differently. */
export async function openAdapters(gpu: GPU, remedy: string): Promise<Driver[]> {
  const { describeAdapter, WebGpuDriver } = await import('./driver.js');
  const drivers: Driver[] = [];
  for (const powerPreference of ['high-performance', 'low-power'] as const) {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (adapter && drivers[0]?.description !== describeAdapter(adapter)) {
      // An aligner's table is one buffer, and can pass the default 128 MiB.
      const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
      const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
      const device = await adapter.requestDevice({ requiredLimits }).catch((error: unknown) => {
        // A second adapter that will not start is no reason to give up the first.
        if (drivers.length === 0) throw error;
      });
      if (device) drivers.push(new WebGpuDriver(adapter, device));
    }
  }
  if (drivers.length === 0) throw new Error(`WebGPU found no adapter. ${remedy}`);
  return drivers;
}
