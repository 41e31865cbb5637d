import type { Driver } from './driver.js';

/** WebGPU lists no adapters, but a laptop with two answers these preferences differently. */
export async function openAdapters(gpu: GPU, remedy: string): Promise<Driver[]> {
  const { describeAdapter, WebGpuDriver } = await import('./webgpu-driver.js');
  const drivers: Driver[] = [];
  for (const powerPreference of ['high-performance', 'low-power'] as const) {
    const adapter = await gpu.requestAdapter({ powerPreference });
    if (adapter && drivers[0]?.description !== describeAdapter(adapter)) {
      drivers.push(new WebGpuDriver(adapter, await adapter.requestDevice()));
    }
  }
  if (drivers.length === 0) throw new Error(`WebGPU found no adapter. ${remedy}`);
  return drivers;
}
