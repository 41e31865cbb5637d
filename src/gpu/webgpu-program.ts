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
  readonly buffer: GPUBuffer;
}

/** Room for one launch's uniforms, and the alignment that WebGPU asks of them. */
export const UNIFORM_BYTES = 256;

const THREADS_PER_GROUP = 256;

/**
 * GPU.js's fixed 8×8 workgroup idles on narrow outputs, and reaches only 524,280 rows.
 * This one follows the output's shape.
 */
export function workgroupOf({ kernel, output }: Launch): number[] {
  const [width, height, depth] = axesOf(output.shape, kernel.lanes).map(
    (length) => 2 ** Math.ceil(Math.log2(length)),
  );
  const x = Math.min(width, Math.max(8, THREADS_PER_GROUP / (height * depth)));
  const y = Math.min(height, THREADS_PER_GROUP / x);
  return [x, y, Math.min(depth, THREADS_PER_GROUP / (x * y), 64)];
}

/** GPU.js has one device for the whole process, and asks for it as a build begins. */
function buildOn(device: GPUDevice, kernel: WebGPUKernel, args: unknown[]): Promise<void> {
  const { acquire } = WebGPUContext;
  WebGPUContext.acquire = (): Promise<object> => Promise.resolve({ device });
  try {
    return kernel.build(...args);
  } finally {
    WebGPUContext.acquire = acquire;
  }
}

/** A pipeline that GPU.js compiled. Its own `run` would submit each launch alone, into its own buffer. */
export class WebGpuProgram implements Program {
  private constructor(
    private readonly device: GPUDevice,
    private readonly kernel: WebGPUKernel,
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
    return new WebGpuProgram(device, kernel, workgroup);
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

  dispatch(
    pass: GPUComputePassEncoder,
    { kernel, args, output }: Launch<BufferMemory>,
    uniforms: GPUBufferBinding,
  ): void {
    const tensors = [...args.filter((arg) => typeof arg !== 'number'), output];
    const resources = [uniforms, ...tensors.map(({ memory }) => ({ buffer: memory.buffer }))];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const threads = axesOf(output.shape, kernel.lanes);
    const [x, y, z] = threads.map((length, axis) => Math.ceil(length / this.workgroup[axis]));
    pass.setPipeline(this.kernel.computePipeline);
    pass.setBindGroup(
      0,
      this.device.createBindGroup({ layout: this.kernel.bindGroupLayout, entries }),
    );
    pass.dispatchWorkgroups(x, y, z);
  }

  destroy(): void {
    this.kernel.destroy();
  }
}
