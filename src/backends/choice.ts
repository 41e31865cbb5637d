import { threads } from '#threads';
import { BackendError } from '../core/errors.js';
import { type Schema, satisfying, withDefault } from '../core/schema.js';
import type { BackendChoice, BackendInfo, BackendName, Warning } from '../core/types.js';
import type { GpuName } from '../gpu/platform.js';
import type { Backend } from './backend.js';
import { cpuBackend } from './host-backend.js';
import { BACKEND_NAMES, GPU_NAMES, open, promisingGpus } from './registry.js';

/** Multiply-adds that one of the CPU's threads does in about the time that a GPU takes to start and compile. */
const WORTH_A_GPU = 3e8;

function isDevice(value: unknown): boolean {
  const isName = (name: unknown): boolean => BACKEND_NAMES.indexOf(name as BackendName) >= 0;
  return isName(value) || isName((value as Partial<BackendInfo> | null)?.name);
}

function choiceSchema(isList: (list: unknown[]) => boolean, lists: string): Schema<BackendChoice> {
  const isChoice = (value: unknown): boolean =>
    Array.isArray(value) ? isList(Array.from(value)) : value === 'auto' || isDevice(value);
  const what = `one of 'auto', '${BACKEND_NAMES.join("', '")}', or an entry of backends() (${lists})`;
  return withDefault(satisfying<BackendChoice>(isChoice, what), 'auto');
}

export function backendSchema(): Schema<BackendChoice> {
  const areDevices = (list: unknown[]): boolean => list.length > 0 && list.every(isDevice);
  return choiceSchema(areDevices, "or a list of those, without 'auto'");
}

/** The `backend` option of a model whose work cannot be split among devices. */
export function oneBackendSchema(): Schema<BackendChoice> {
  return choiceSchema(() => false, 'this model runs on one device');
}

function isMatch(backend: Backend, choice: BackendName | BackendInfo): boolean {
  if (typeof choice === 'string') return choice === backend.name;
  return choice.name === backend.name && (!choice.device || choice.device === backend.device);
}

/** The devices that a choice names. `'auto'` names none. */
export function namedIn(choice: BackendChoice): readonly (BackendName | BackendInfo)[] {
  return choice === 'auto' ? [] : ([] as (BackendName | BackendInfo)[]).concat(choice);
}

export function matches(backends: readonly Backend[], choice: BackendChoice): boolean {
  if (choice === 'auto') return true;
  const named = namedIn(choice);
  return backends.length === named.length && backends.every((one, i) => isMatch(one, named[i]));
}

/** Opens the back end that was asked for. If it is missing, this rejects, and never picks another. */
export async function namedBackend(choice: BackendName | BackendInfo): Promise<Backend> {
  if (typeof choice === 'object' && 'load' in choice) return choice as Backend;
  const name = typeof choice === 'string' ? choice : choice.name;
  const { devices, reason } = await open(name);
  const backend = devices.find((device) => isMatch(device, choice));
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

let hasWarnedOfInstall = false;

/** A GPU's package that is installed is expected to be used. Once in a process is enough to say why not. */
async function warnOfInstall(
  tried: readonly GpuName[],
  warn: (warning: Warning) => void,
): Promise<void> {
  const broken = (await Promise.all(tried.map(open))).find(({ isBroken }) => isBroken);
  if (!broken || hasWarnedOfInstall) return;
  hasWarnedOfInstall = true;
  warn({ code: 'fallback', message: `Running on cpu. ${broken.reason}.` });
}

/** The fastest back end for a job, leaving out those that have `failed` it, and faulty ones. */
export async function fastestBackend(
  { work, wantsGpu }: Demand,
  failed: readonly string[] = [],
  warn?: (warning: Warning) => void,
): Promise<Backend> {
  if (work < WORTH_A_GPU * (threads?.count ?? 1) && !wantsGpu) return cpuBackend;
  const names = wantsGpu ? GPU_NAMES : promisingGpus();
  for (const hardware of wantsGpu ? [true, false] : [true]) {
    for (const name of names.filter((candidate) => failed.indexOf(candidate) < 0)) {
      for (const device of (await open(name)).devices) {
        if (device.hardware !== hardware) continue;
        const fault = await device.fault?.();
        if (!fault) return device;
        warn?.({ code: 'fallback', message: `Passing over ${name}. ${fault}` });
      }
    }
  }
  if (warn) await warnOfInstall(names, warn);
  return cpuBackend;
}
