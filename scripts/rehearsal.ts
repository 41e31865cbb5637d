// Builds, runs and destroys kernels through our own seam with GPU.js, on devices that only take notes.
import type { Kernel } from '../src/core/kernel.js';
import { WebGlProgram } from '../src/gpu/gpujs/webgl-program.js';
import { PortableProgram } from '../src/gpu/gpujs/webgpu-program.js';
import type { Launch, Tensor } from '../src/gpu/runtime/driver.js';
import { GlTextures, type TextureMemory } from '../src/gpu/webgl/textures.js';

/** A method's name, and then its arguments in JSON. */
export type Call = string[];

/** Whether GPU.js is compiling. At other times its path depends on what went before. */
export let isCompiling = true;

/** A device whose methods note their calls, and whose constants stand for themselves. */
function noting<Device>(notes: Call[], answers: Record<string, unknown>): Device {
  const get = (_: object, name: string): unknown => {
    if (name === 'toJSON') return undefined;
    if (/^[A-Z]/.test(name)) return name;
    return (...args: unknown[]): unknown => {
      notes.push([name, ...args.map((arg) => JSON.stringify(arg))]);
      return name in answers ? answers[name] : { destroy(): void {} };
    };
  };
  const limits = { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 };
  return Object.create(new Proxy({}, { get }), { limits: { value: limits } }) as Device;
}

/** A launch with `value` for each number. A parameter that the kernel indexes is a tensor. */
function launchOf(kernel: Kernel, value: number): Launch<TextureMemory> {
  const tensor = (): Tensor<TextureMemory> => ({
    memory: { texture: {}, height: 1, capacity: 8, destroy(): void {} },
    shape: [1 + Math.abs(2 * value), 4],
  });
  const { source } = kernel;
  const parameters = source.slice(source.indexOf('('), source.indexOf(')')).match(/\w+/g) ?? [];
  const constants = [...source.matchAll(/this\.constants\.(\w+)/g)];
  return {
    kernel,
    constants: Object.fromEntries(constants.map(([, name]) => [name, Math.floor(value)])),
    args: parameters.map((name) => (new RegExp(`\\b${name}\\[`).test(source) ? tensor() : value)),
    output: tensor(),
  };
}

function onWebGl(launches: Launch<TextureMemory>[], version: 1 | 2, floats: boolean): Call[] {
  const notes: Call[] = [];
  const gl = noting<WebGLRenderingContext>(notes, {
    getParameter: Object.assign([4096, 4096], { valueOf: () => 4096 }),
    getExtension: floats ? {} : null,
    getError: 'NO_ERROR',
    checkFramebufferStatus: 'FRAMEBUFFER_COMPLETE',
    isContextLost: false,
  });
  const textures = new GlTextures(gl, version);
  if (textures.floatsPerTexel !== (floats ? 4 : 1)) throw new Error('The wrong kind of texture.');
  const canvas = {};
  const programs = launches.map((launch) => new WebGlProgram(textures, canvas, launch));
  isCompiling = false;
  programs.forEach((program, i) => {
    // The uniforms are new, then cached, and then changed.
    for (const value of [1, 1, 1.5]) program.run(launchOf(launches[i].kernel, value));
    program.destroy();
  });
  isCompiling = true;
  return notes;
}

async function onWebGpu(launches: Launch[]): Promise<Call[]> {
  const notes: Call[] = [];
  const messages = [{ type: 'warning' }];
  const device = noting<GPUDevice>(notes, {
    createShaderModule: { getCompilationInfo: () => ({ messages }) },
    createComputePipelineAsync: Promise.resolve({}),
    popErrorScope: null,
  });
  for (const launch of launches) {
    const program = await PortableProgram.compile(device, launch);
    isCompiling = false;
    program.destroy();
    isCompiling = true;
  }
  return notes;
}

/** Every call that GPU.js makes of every kind of device, with the shaders that it writes. */
export async function rehearse(kernels: Kernel[]): Promise<Call[]> {
  // GPU.js treats whole numbers, fractions and negative numbers apart, in whichever kernel they are.
  const values = [2, 0, -0.5];
  const launches = kernels.map((kernel, i) => launchOf(kernel, values[i % values.length]));
  return [
    onWebGl(launches, 1, true),
    onWebGl(launches, 1, false),
    onWebGl(launches, 2, true),
    onWebGl(launches, 2, false),
    await onWebGpu(launches),
  ].flat();
}
