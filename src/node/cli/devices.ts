import type { Command, Option } from 'commander';
import {
  type BackendChoice,
  BackendError,
  type BackendInfo,
  backends,
  InputError,
} from '../../index.js';
import { print } from '../files/output.js';
import { flag, list, wholeNumber, withFlagNames } from './flags.js';
import { textTable } from './text-table.js';

export interface DeviceFlags {
  readonly backend?: string[];
  readonly device?: number[];
}

export const DEVICE_OPTIONS: Option[] = [
  flag(
    '--backend <name>',
    'webgpu, headlessgl, cpu or reference; a,b splits the rows (default: auto)',
    list,
  ),
  flag('--device <n>', 'a number from "gpu-em devices"; 0,1 splits the rows between two', (text) =>
    list(text).map(wholeNumber),
  ).conflicts('backend'),
];

function entryAt(listed: BackendInfo[], index: number): BackendInfo {
  const entry = listed[index];
  if (!entry) {
    throw new InputError(
      `There is no device ${index}. "gpu-em devices" lists 0 to ${listed.length - 1}.`,
    );
  }
  if (entry.available) return entry;
  throw new BackendError(`Device ${index}, ${entry.name}, is not available. ${entry.reason}.`);
}

/** Turns the flags into the library's `backend` option. The library checks the names. */
export async function backendOf(flags: DeviceFlags): Promise<BackendChoice> {
  const { backend = ['auto'], device } = flags;
  const listed = device ? await backends() : [];
  const chosen = device?.map((index) => entryAt(listed, index)) ?? backend;
  return (chosen.length > 1 ? chosen : chosen[0]) as BackendChoice;
}

function isHost(name: string): boolean {
  return name === 'cpu' || name === 'reference';
}

/** Names the back ends that ran, and each GPU's device. Drivers are opened only if a GPU ran. */
export async function describeDevice(ran: string, choice: BackendChoice): Promise<string> {
  const names = ran.split('+');
  const chosen = [choice].flat();
  const listed = names.every(isHost) ? [] : await backends();
  const described = names.map((name, at) => {
    const entry =
      typeof chosen[at] === 'object' ? chosen[at] : listed.find((one) => one.name === name);
    return isHost(name) ? name : `${name}, ${entry?.device}`;
  });
  return described.join(' + ');
}

function rowOf(
  { name, available, device, hardware, reason, note }: BackendInfo,
  index: number,
): string[] {
  if (!available) return [String(index), name, 'missing', withFlagNames(`${reason}.`)];
  const kind = hardware ? 'GPU' : isHost(name) ? 'CPU' : 'software';
  return [String(index), name, kind, note ? `${device}. ${note}.` : device];
}

export function addDevices(program: Command): void {
  program
    .command('devices')
    .description('list the back ends and adapters, and what a missing one needs')
    .option('--json', 'print the list as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const listed = await backends();
      const rows = [['device', 'back end', 'kind', ''], ...listed.map(rowOf)];
      await print(json ? `${JSON.stringify(listed)}\n` : textTable(rows, [1, 2, 3]));
    });
}
