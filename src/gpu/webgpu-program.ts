import { WebGPUContext } from 'gpu.js/src/backend/web-gpu/context.js';
import { WebGPUKernel } from 'gpu.js/src/backend/web-gpu/kernel.js';
import {
  axesOf,
  commonSettings,
  type Launch,
  type Memory,
  type Program,
  type Tensor,
} from './driver.js';

export interface BufferMemory extends Memory {
  readonly id: number;
  readonly buffer: GPUBuffer;
}

/** Room for one launch's uniforms, and the alignment that WebGPU asks of them. */
export const UNIFORM_BYTES = 256;

const THREADS_PER_GROUP = 256;
const WARP = 32;
/** Along one axis of a dispatch. */
const MOST_GROUPS = 65_535;

let programsMade = 0;

/**
 * GPU.js's fixed 8×8 workgroup idles on narrow outputs, and reaches only 524,280 rows.
 * This one follows the output's shape.
 */
export function workgroupOf({ kernel, output }: Launch): number[] {
  const threads = axesOf(output.shape, kernel.lanes);
  const [width, height, depth] = threads.map((length) =>
    Math.min(THREADS_PER_GROUP, 2 ** (32 - Math.clz32(length - 1))),
  );
  // Threads that run together should share a row of the output, and so what they read.
  const together = threads[1] > MOST_GROUPS * (THREADS_PER_GROUP / WARP) ? 8 : WARP;
  const x = Math.min(width, Math.max(together, THREADS_PER_GROUP / height));
  const y = Math.min(height, THREADS_PER_GROUP / x);
  // Deep outputs are sums over runs of rows. They have few threads, and small groups spread those wider.
  return [x, y, Math.min(depth, Math.max(WARP / (x * y), 1))];
}

/** The device as GPU.js builds on it. It would compile a pass's kernels one after another. */
function compilingAsync(device: GPUDevice): object {
  return {
    limits: device.limits,
    createBindGroupLayout: device.createBindGroupLayout.bind(device),
    createBuffer: device.createBuffer.bind(device),
    createComputePipeline(descriptor: GPUComputePipelineDescriptor): Promise<GPUComputePipeline> {
      const pipeline = device.createComputePipelineAsync(descriptor);
      // It may fail before anyone awaits it, which would end a Node process.
      pipeline.catch(() => undefined);
      return pipeline;
    },
    createPipelineLayout: device.createPipelineLayout.bind(device),
    createShaderModule: device.createShaderModule.bind(device),
    popErrorScope: device.popErrorScope.bind(device),
    pushErrorScope: device.pushErrorScope.bind(device),
  };
}

/** GPU.js has one device for the whole process, and asks for it as a build begins. */
function buildOn(device: GPUDevice, kernel: WebGPUKernel, args: unknown[]): Promise<void> {
  const { acquire } = WebGPUContext;
  WebGPUContext.acquire = (): Promise<object> =>
    Promise.resolve({ device: compilingAsync(device) });
  try {
    return kernel.build(...args);
  } finally {
    WebGPUContext.acquire = acquire;
  }
}

/** A pipeline that GPU.js compiled. Its own `run` would submit each launch alone, into its own buffer. */
export class WebGpuProgram implements Program {
  readonly id = programsMade++;

  private constructor(
    private readonly kernel: WebGPUKernel,
    private readonly pipeline: GPUComputePipeline,
    private readonly workgroup: number[],
  ) {}

  static async compile(device: GPUDevice, launch: Launch): Promise<WebGpuProgram> {
    const argumentTypes = launch.args.map((arg) => (typeof arg === 'number' ? 'Float' : 'Array'));
    const settings = { ...commonSettings(launch), argumentTypes };
    const kernel = new WebGPUKernel(launch.kernel.source, settings);
    const workgroup = workgroupOf(launch);
    const assemble = kernel.assembleWGSL.bind(kernel);
    kernel.assembleWGSL = (): string =>
      assemble().replace('@workgroup_size(8, 8, 1)', `@workgroup_size(${workgroup.join()})`);
    await buildOn(device, kernel, launch.args.slice());
    return new WebGpuProgram(kernel, await kernel.computePipeline, workgroup);
  }

  writeUniforms({ kernel, args, output }: Launch, view: DataView, start: number): void {
    const writeAxes = (offset: number, axes: number[]): void =>
      axes.forEach((length, axis) => {
        view.setUint32(start + offset + 4 * axis, length, true);
      });
    const { arrayArgs, scalarArgs } = this.kernel.paramsLayout;
    writeAxes(0, axesOf(output.shape, kernel.lanes));
    for (const { index, dimsOffset } of arrayArgs) {
      writeAxes(dimsOffset, axesOf((args[index] as Tensor).shape));
    }
    for (const { index, offset } of scalarArgs) {
      view.setFloat32(start + offset, args[index] as number, true);
    }
  }

  get layout(): GPUBindGroupLayout {
    return this.kernel.bindGroupLayout;
  }

  dispatch(pass: GPUComputePassEncoder, { kernel, output }: Launch, group: GPUBindGroup): void {
    const threads = axesOf(output.shape, kernel.lanes);
    const [x, y, z] = threads.map((length, axis) => Math.ceil(length / this.workgroup[axis]));
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
  }

  destroy(): void {
    this.kernel.destroy();
  }
}
