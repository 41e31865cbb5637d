import { WebGPUContext } from 'gpu.js/src/backend/web-gpu/context.js';
import { WebGPUKernel } from 'gpu.js/src/backend/web-gpu/kernel.js';
import { axesOf, type Launch, type Memory, type Program, type Tensor } from '../runtime/driver.js';
import { type Arrangement, threadsOf } from '../webgpu/threads.js';
import { commonSettings } from './settings.js';
import { inBlocks, withVectorStore } from './wgsl.js';

export interface BufferMemory extends Memory {
  readonly id: number;
  readonly buffer: GPUBuffer;
}

/** Room for one launch's uniforms, and the alignment that WebGPU asks of them. */
export const UNIFORM_BYTES = 256;

let programsMade = 0;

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
    private readonly arrangement: Arrangement,
  ) {}

  static async compile(
    device: GPUDevice,
    launch: Launch,
    arrangement: Arrangement,
  ): Promise<WebGpuProgram> {
    const argumentTypes = launch.args.map((arg) => (typeof arg === 'number' ? 'Float' : 'Array'));
    const settings = { ...commonSettings(launch), argumentTypes };
    const kernel = new WebGPUKernel(launch.kernel.source, settings);
    const { block, workgroup } = arrangement;
    const assemble = kernel.assembleWGSL.bind(kernel);
    kernel.assembleWGSL = (): string => {
      const plain = assemble().replace(
        '@workgroup_size(8, 8, 1)',
        `@workgroup_size(${workgroup.join()})`,
      );
      const shader = launch.kernel.lanes === 4 ? withVectorStore(plain) : plain;
      return block ? inBlocks(shader, block) : shader;
    };
    await buildOn(device, kernel, launch.args.slice());
    return new WebGpuProgram(kernel, await kernel.computePipeline, arrangement);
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

  dispatch(pass: GPUComputePassEncoder, launch: Launch, group: GPUBindGroup): void {
    const { block, workgroup } = this.arrangement;
    const [x, y, z] = threadsOf(launch, block).map((length, axis) =>
      Math.ceil(length / workgroup[axis]),
    );
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
  }

  destroy(): void {
    this.kernel.destroy();
  }
}
