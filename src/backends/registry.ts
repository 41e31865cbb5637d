import { platform } from '#platform';
import { messageOf } from '../core/errors.js';
import type { BackendInfo, BackendName } from '../core/types.js';
import { BrokenInstall, type GpuName } from '../gpu/platform.js';
import type { Backend } from './backend.js';
import { cpuBackend, referenceBackend } from './host-backend.js';

/** The fastest first. */
export const GPU_NAMES: readonly GpuName[] = ['webgpu', 'webgl2', 'webgl', 'headlessgl'];
export const BACKEND_NAMES: readonly BackendName[] = [...GPU_NAMES, 'cpu', 'reference'];

/** The devices of one back end, or why it has none. */
export interface Opened {
  readonly devices: readonly Backend[];
  readonly reason?: string;
  /** Whether its package is installed, and does not load. */
  readonly isBroken?: boolean;
}

const opened = new Map<GpuName, Promise<Opened>>();

function openGpus(name: GpuName): Promise<Opened> {
  const opening = platform[name]()
    .then(async (drivers) => {
      const { GpuBackend } = await import('./gpu-backend.js');
      return { devices: drivers.map((driver) => GpuBackend.of(name, driver)) };
    })
    .catch((error: unknown) => ({
      devices: [],
      reason: messageOf(error),
      isBroken: error instanceof BrokenInstall,
    }));
  opened.set(name, opening);
  return opening;
}

/** Opens a back end at its first use, and again after a loss. All models share its devices. */
export async function open(name: BackendName): Promise<Opened> {
  if (name === 'cpu') return { devices: [cpuBackend] };
  if (name === 'reference') return { devices: [referenceBackend] };
  const opening = opened.get(name) ?? openGpus(name);
  const result = await opening;
  if (!result.devices.some(({ lost }) => lost)) return result;
  return opened.get(name) === opening ? openGpus(name) : open(name);
}

/** Those that may have a real GPU. */
export function promisingGpus(): readonly GpuName[] {
  return GPU_NAMES.filter((name) => !platform.lacksHardware?.(name));
}

export function hostMemory(): number {
  return platform.hostMemory?.() ?? Infinity;
}

/** Lists every back end and adapter, and for a missing one what to install or enable. */
export async function backends(): Promise<BackendInfo[]> {
  const entries: BackendInfo[] = [];
  for (const name of BACKEND_NAMES) {
    const { devices, reason } = await open(name);
    if (reason) entries.push({ name, available: false, device: '', hardware: false, reason });
    for (const { device, hardware, gpu } of devices) {
      const entry = { name, available: true, device, hardware, reason: undefined };
      const note = gpu?.driver.note;
      entries.push(note ? { ...entry, note } : entry);
    }
  }
  return entries;
}
