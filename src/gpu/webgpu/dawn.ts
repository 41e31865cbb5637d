import { messageOf } from '../../core/errors.js';
import { importNative } from '../native-package.js';
import { type Driver, isSoftware } from '../runtime/driver.js';
import { lacksVulkan } from '../vulkan-node.js';
import { openAdapters, preferredAdapters } from './adapters.js';

/** With these, Dawn offers the tensor cores of the adapters that have them. */
export const DAWN_FLAGS = [
  'enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,use_vulkan_memory_model',
];

export const GET_A_DRIVER =
  "Install the GPU's Vulkan, Metal or Direct3D 12 driver. Without a GPU, install chromium and " +
  'set VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json';

/** By the adapter's name. Never released: Dawn crashes the process if it is collected while a device lives. */
const instances = new Map<string, GPU>();

/** An instance of Dawn that gives the first adapter whose name contains `name`. */
async function dawnFor(name: string): Promise<GPU> {
  const { create } = await importNative('webgpu');
  // A bundled app finds whichever copy npm hoisted, and GPU.js brings an old one.
  if (!create) throw new Error('The webgpu package is too old. Run: npm install webgpu');
  const instance =
    instances.get(name) ?? create(name ? [...DAWN_FLAGS, `adapter=${name}`] : DAWN_FLAGS);
  instances.set(name, instance);
  return instance;
}

/** Dawn lists its adapters only in the error for a name that none has. */
async function adapterNames(): Promise<string[]> {
  const dawn = await dawnFor('(no such adapter)');
  const listing = await dawn.requestAdapter().then(() => '', messageOf);
  return (listing.match(/, name: '.*'$/gm) ?? []).map((entry) =>
    entry.slice(", name: '".length, -1),
  );
}

/** An adapter's own account of its name has other case and punctuation than the list's. */
function letters(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}

/** What to tell of the listed adapters that Dawn never gives, since their names also fit this one. */
function noteOn({ info }: GPUAdapter, unreached: string[]): string | undefined {
  const hidden = unreached.filter((name) => letters(info.device).indexOf(letters(name)) >= 0);
  if (hidden.length === 0) return undefined;
  return (
    `Dawn tells adapters apart by name alone, so this one hides ${hidden.length} more named ` +
    `${Array.from(new Set(hidden)).join(' or ')}. Give each GPU a container of its own, and join those as a cluster`
  );
}

/** WebGPU in Node: the preferred adapters, and then every other that Dawn can address. */
export async function openDawn(): Promise<Driver[]> {
  await importNative('webgpu');
  if (lacksVulkan()) throw new Error(`WebGPU found no Vulkan driver. ${GET_A_DRIVER}`);
  const adapters = await preferredAdapters(await dawnFor(''));
  const listed = adapters.length > 0 ? await adapterNames() : [];
  // Beside a GPU, a software renderer is not worth starting.
  const names = listed.every(isSoftware) ? listed : listed.filter((name) => !isSoftware(name));
  const isReached = (name: string): boolean =>
    adapters.some(({ info }) => letters(info.device) === letters(name));
  for (const name of names) {
    if (!isReached(name)) adapters.push(...(await preferredAdapters(await dawnFor(name))));
  }
  const unreached = names.filter((name, i) => names.indexOf(name) < i || !isReached(name));
  return openAdapters(adapters, GET_A_DRIVER, (adapter) => noteOn(adapter, unreached));
}
