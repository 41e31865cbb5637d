import { totalmem } from 'node:os';
import { constrainedMemory, versions } from 'node:process';
import { importNative } from './native-package.js';
import type { GpuName, Platform } from './platform.js';
import type { Driver } from './runtime/driver.js';
import { lacksGpu } from './vulkan-node.js';
import { openAdapters, preferredAdapters } from './webgpu/adapters.js';
import { GET_A_DRIVER, openDawn } from './webgpu/dawn.js';

/** Deno has a WebGPU of its own, which needs no package and no permission. */
async function webgpu(): Promise<Driver[]> {
  if (!versions.deno || !navigator.gpu) return openDawn();
  return openAdapters(await preferredAdapters(navigator.gpu), GET_A_DRIVER);
}

function lacksHardware(name: GpuName): boolean {
  return name === 'webgpu' && !versions.deno && lacksGpu();
}

/** headless-gl calls every renderer "ANGLE". Only a native context of its own tells which it is. */
async function headlessRenderer(): Promise<string> {
  const { NativeWebGLRenderingContext } = (await importNative('gl/src/javascript/native-gl.js'))
    .default;
  const [alpha, no] = [true, false];
  const probe = new NativeWebGLRenderingContext(1, 1, alpha, no, no, no, no, no, no, no);
  const renderer = String(probe.getParameter(probe.RENDERER));
  probe.destroy();
  return renderer;
}

async function headlessgl(): Promise<Driver[]> {
  // The addon calls V8 directly, which only Node lets it do.
  if (versions.deno || versions.bun) throw new Error("It runs in Node alone. Use 'webgpu'");
  const { default: createContext } = await importNative('gl');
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
  try {
    return Math.min(totalmem(), constrainedMemory() || Infinity);
  } catch {
    // Deno tells only with --allow-sys.
    return Infinity;
  }
}

export const platform: Platform = {
  webgpu,
  webgl2: browserOnly,
  webgl: browserOnly,
  headlessgl,
  lacksHardware,
  hostMemory,
};
