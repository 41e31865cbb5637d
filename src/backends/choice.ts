import { BackendError } from '../core/errors.js';
import { type Schema, satisfying, withDefault } from '../core/schema.js';
import type { BackendChoice, BackendInfo, BackendName } from '../core/types.js';
import type { Backend } from './backend.js';
import { GpuBackend } from './gpu-backend.js';
import { cpuBackend } from './host-backend.js';
import { BACKEND_NAMES, GPU_NAMES, open } from './registry.js';

/** Multiply-adds that the CPU does in about the time that a GPU takes to start and compile. */
const WORTH_A_GPU = 3e8;

export function backendSchema(): Schema<BackendChoice> {
  const isName = (name: unknown): boolean => BACKEND_NAMES.indexOf(name as BackendName) >= 0;
  const isChoice = (value: unknown): boolean =>
    value === 'auto' || isName(value) || isName((value as Partial<BackendInfo> | null)?.name);
  const what = `one of 'auto', '${BACKEND_NAMES.join("', '")}', or an entry of backends()`;
  return withDefault(satisfying<BackendChoice>(isChoice, what), 'auto');
}

export function matches(backend: Backend, choice: BackendChoice): boolean {
  if (typeof choice === 'string') return choice === 'auto' || choice === backend.name;
  return choice.name === backend.name && (!choice.device || choice.device === backend.device);
}

/** The back end asked for, or a rejection: never a substitute. */
export async function namedBackend(choice: BackendName | BackendInfo): Promise<Backend> {
  if (choice instanceof GpuBackend) return choice;
  const name = typeof choice === 'string' ? choice : choice.name;
  const { devices, reason } = await open(name);
  const backend = devices.find((device) => matches(device, choice));
  if (backend) return backend;
  const why = reason ?? 'It no longer has that device. Choose one from backends()';
  throw new BackendError(`The ${name} back end is not available. ${why}.`);
}

/** What `'auto'` needs to know of a job. */
export interface Demand {
  /** Multiply-adds, roughly, in the whole job. */
  readonly work: number;
  /** Whether the job is meant for a GPU, however small the job or slow the GPU. */
  readonly wantsGpu?: boolean;
}

/** The fastest back end for a job, leaving out those that have `failed` it. */
export async function fastestBackend(
  { work, wantsGpu }: Demand,
  failed: readonly BackendName[] = [],
): Promise<Backend> {
  if (work < WORTH_A_GPU && !wantsGpu) return cpuBackend;
  let software: Backend | undefined;
  for (const name of GPU_NAMES.filter((candidate) => failed.indexOf(candidate) < 0)) {
    const { devices } = await open(name);
    const hardware = devices.find((device) => device.hardware);
    if (hardware) return hardware;
    software ??= devices[0];
  }
  return wantsGpu && software ? software : cpuBackend;
}
