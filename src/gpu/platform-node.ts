import { totalmem } from 'node:os';
import { constrainedMemory } from 'node:process';
import { nativeFailure } from './native-failure.js';
import type { Platform } from './platform.js';
import type { Driver } from './runtime/driver.js';
import { lacksVulkan } from './vulkan-node.js';
import { openAdapters } from './webgpu/adapters.js';

/** With these, Dawn offers the tensor cores of the adapters that have them. */
export const DAWN_FLAGS = [
  'enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,use_vulkan_memory_model',
];

/** Never released: Dawn crashes the process if it is collected while a device lives. */
let dawn: GPU | undefined;

async function webgpu(): Promise<Driver[]> {
  const { create } = await import('webgpu').catch((error: unknown) => {
    throw nativeFailure('webgpu', error);
  });
  // npm may hoist GPU.js's own, older copy of the package to where this import finds it.
  if (!create) throw new Error('The webgpu package is too old. Run: npm install webgpu');
  const remedy =
    "Install the GPU's Vulkan, Metal or Direct3D 12 driver. Without a GPU, install chromium and " +
    'set VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json';
  if (lacksVulkan()) throw new Error(`WebGPU found no Vulkan driver. ${remedy}`);
  dawn ??= create(DAWN_FLAGS);
  return openAdapters(dawn, remedy);
}

/** headless-gl calls every renderer "ANGLE". Only a native context of its own tells which it is. */
async function headlessRenderer(): Promise<string> {
  const { NativeWebGLRenderingContext } = (await import('gl/src/javascript/native-gl.js')).default;
  const [alpha, no] = [true, false];
  const probe = new NativeWebGLRenderingContext(1, 1, alpha, no, no, no, no, no, no, no);
  const renderer = String(probe.getParameter(probe.RENDERER));
  probe.destroy();
  return renderer;
}

async function headlessgl(): Promise<Driver[]> {
  const { default: createContext } = await import('gl').catch((error: unknown) => {
    throw nativeFailure('gl', error);
  });
  const context = createContext(1, 1, { depth: false });
  if (!context) {
    throw new Error(
      'headless-gl could not open a context, for which Linux needs a display. Run: apt-get ' +
        'install libgl1 libglx-mesa0 libgl1-mesa-dri xvfb xauth, and start Node with xvfb-run -a',
    );
  }
  const { GlDriver } = await import('./webgl/driver.js');
  return [new GlDriver(context, 1, await headlessRenderer())];
}

function browserOnly(): Promise<Driver[]> {
  return Promise.reject(new Error("It runs in browsers. In Node, use 'webgpu' or 'headlessgl'"));
}

/** A container's limit counts, where there is one. */
function hostMemory(): number {
  return Math.min(totalmem(), constrainedMemory() || Infinity);
}

export const platform: Platform = {
  webgpu,
  webgl2: browserOnly,
  webgl: browserOnly,
  headlessgl,
  hostMemory,
};
