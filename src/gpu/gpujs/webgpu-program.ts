import { WebGPUContext } from 'gpu.js/src/backend/web-gpu/context.js';
import { WebGPUKernel } from 'gpu.js/src/backend/web-gpu/kernel.js';
import { axesOf, type Launch, type Tensor } from '../runtime/driver.js';
import { type BufferMemory, nextId, type WebGpuProgram } from '../webgpu/program.js';
import { threadsOf, workgroupOf } from '../webgpu/threads.js';
import { patched } from './patched.js';
import { commonSettings } from './settings.js';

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
export class PortableProgram implements WebGpuProgram<Launch<BufferMemory>> {
  readonly id = nextId();

  private constructor(
    private readonly kernel: WebGPUKernel,
    readonly pipeline: GPUComputePipeline,
    private readonly workgroup: readonly number[],
  ) {}

  static async compile(device: GPUDevice, launch: Launch): Promise<PortableProgram> {
    const argumentTypes = launch.args.map((arg) => (typeof arg === 'number' ? 'Float' : 'Array'));
    const settings = { ...commonSettings(launch), argumentTypes };
    const kernel = new WebGPUKernel(launch.kernel.source, settings);
    const workgroup = workgroupOf(launch);
    const assemble = kernel.assembleWGSL.bind(kernel);
    // GPU.js has no setting for the workgroup.
    kernel.assembleWGSL = (): string =>
      patched(assemble(), '@workgroup_size(8, 8, 1)', `@workgroup_size(${workgroup.join()})`);
    await buildOn(device, kernel, launch.args.slice());
    return new PortableProgram(kernel, await kernel.computePipeline, workgroup);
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

  tensorsOf({ args, output }: Launch<BufferMemory>): Tensor<BufferMemory>[] {
    return [...args.filter((arg) => typeof arg !== 'number'), output];
  }

  groupsOf(launch: Launch): number[] {
    return threadsOf(launch).map((length, axis) => Math.ceil(length / this.workgroup[axis]));
  }

  destroy(): void {
    this.kernel.destroy();
  }
}
