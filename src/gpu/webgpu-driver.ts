import { WebGPUBufferResult } from 'gpu.js/src/backend/web-gpu/buffer-result.js';
import { WebGPUContext } from 'gpu.js/src/backend/web-gpu/context.js';
import { WebGPUKernel } from 'gpu.js/src/backend/web-gpu/kernel.js';
import { product, total } from '../core/arrays.js';
import {
  axesOf,
  commonSettings,
  type Driver,
  isSoftware,
  type Launch,
  type Memory,
  type Program,
  type Tensor,
  type TileLimits,
} from './driver.js';

interface BufferMemory extends Memory {
  readonly buffer: GPUBuffer;
}

// GPUBufferUsage and GPUMapMode are not globals in Node. The standard fixes their values.
const MAP_READ = 0x1;
const COPY_SOURCE = 0x4;
const COPY_DESTINATION = 0x8;
const STORAGE = 0x80;

const THREADS_PER_GROUP = 256;

/**
 * GPU.js's fixed 8×8 workgroup idles on narrow outputs, and reaches only 524,280 rows.
 * This one follows the output's shape.
 */
function workgroupOf({ kernel, output }: Launch): number[] {
  const [width, height, depth] = axesOf(output.shape, kernel.lanes).map(
    (length) => 2 ** Math.ceil(Math.log2(length)),
  );
  const x = Math.min(width, Math.max(8, THREADS_PER_GROUP / (height * depth)));
  const y = Math.min(height, THREADS_PER_GROUP / x);
  return [x, y, Math.min(depth, THREADS_PER_GROUP / (x * y), 64)];
}

export function describeAdapter({ info }: GPUAdapter): string {
  const names = [info?.vendor, info?.device || info?.architecture].filter(Boolean).join(' ');
  return names || info?.description || 'WebGPU adapter';
}

export class WebGpuDriver implements Driver<BufferMemory> {
  readonly description: string;
  readonly hardware: boolean;
  /** 128 MiB, the largest buffer that every adapter takes. */
  readonly tile: TileLimits = { floats: 2 ** 25, work: 2 ** 33 };
  private readonly context: { device: GPUDevice; isLost: boolean };
  private staging?: GPUBuffer;

  constructor(
    adapter: GPUAdapter,
    private readonly device: GPUDevice,
  ) {
    this.description = describeAdapter(adapter);
    this.hardware = !adapter.info?.isFallbackAdapter && !isSoftware(this.description);
    this.context = { device, isLost: false };
    void device.lost.then(() => {
      this.context.isLost = true;
    });
  }

  get lost(): boolean {
    return this.context.isLost;
  }

  allocate(capacity: number): BufferMemory {
    const usage = STORAGE | COPY_SOURCE | COPY_DESTINATION;
    const buffer = this.device.createBuffer({ size: 4 * capacity, usage });
    return { buffer, capacity, destroy: () => buffer.destroy() };
  }

  write({ buffer }: BufferMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    this.device.queue.writeBuffer(buffer, 4 * offset, values);
  }

  variant(launch: Launch): string {
    return workgroupOf(launch).join();
  }

  async compile(launch: Launch<BufferMemory>): Promise<Program<BufferMemory>> {
    const argumentTypes = launch.args.map((arg) =>
      typeof arg === 'number' ? 'Number' : 'WebGPUBuffer',
    );
    const settings = { ...commonSettings(launch), argumentTypes };
    const kernel = new WebGPUKernel(launch.kernel.source, settings);
    const workgroup = workgroupOf(launch);
    kernel.assembleWGSL = (): string => {
      const source = WebGPUKernel.prototype.assembleWGSL.call(kernel);
      kernel.workgroupSize = workgroup;
      return source.replace('@workgroup_size(8, 8, 1)', `@workgroup_size(${workgroup.join()})`);
    };
    await this.onThisDevice(() => kernel.build(...this.argumentsOf(launch)));
    kernel.outputBuffer?.destroy();
    kernel.outputBuffer = null;
    return { run: (next) => this.run(kernel, next), destroy: () => kernel.destroy() };
  }

  async guard<Result>(work: () => Promise<Result>): Promise<Result> {
    const { device } = this;
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    const outcome = work();
    await outcome.catch(() => undefined);
    // Running out of memory comes first, being the cause of the validation errors after it.
    const errors = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
    const error = errors[0] ?? errors[1];
    if (this.lost) throw new Error('the device was lost');
    if (error) throw new Error(error.message);
    return outcome;
  }

  async read(tensors: readonly Tensor<BufferMemory>[]): Promise<Float32Array[]> {
    const { device } = this;
    const sizes = tensors.map(({ shape }) => 4 * product(shape));
    const starts = sizes.map((_, i) => total(sizes.slice(0, i)));
    const size = total(sizes);
    if (!this.staging || this.staging.size < size) {
      this.rest();
      this.staging = device.createBuffer({ size, usage: MAP_READ | COPY_DESTINATION });
    }
    const { staging } = this;
    const encoder = device.createCommandEncoder();
    tensors.forEach(({ memory }, i) => {
      encoder.copyBufferToBuffer(memory.buffer, 0, staging, starts[i], sizes[i]);
    });
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ, 0, size);
    const bytes = staging.getMappedRange(0, size).slice(0);
    staging.unmap();
    return starts.map((start, i) => new Float32Array(bytes, start, sizes[i] / 4));
  }

  rest(): void {
    this.staging?.destroy();
    this.staging = undefined;
  }

  /** GPU.js has one device for the whole process, and asks for it as a build begins. */
  private onThisDevice(build: () => Promise<void>): Promise<void> {
    const { acquire } = WebGPUContext;
    WebGPUContext.acquire = (): Promise<object> => Promise.resolve(this.context);
    try {
      return build();
    } finally {
      WebGPUContext.acquire = acquire;
    }
  }

  private argumentsOf({ args }: Launch<BufferMemory>): unknown[] {
    const { context } = this;
    return args.map((arg) =>
      typeof arg === 'number'
        ? arg
        : new WebGPUBufferResult({ buffer: arg.memory.buffer, output: axesOf(arg.shape), context }),
    );
  }

  private run(kernel: WebGPUKernel, launch: Launch<BufferMemory>): void {
    kernel.output = axesOf(launch.output.shape, launch.kernel.lanes);
    kernel.outputBuffer = launch.output.memory.buffer;
    kernel.bindGroupDirty = true;
    try {
      kernel.run(...this.argumentsOf(launch));
    } finally {
      kernel.outputBuffer = null;
    }
  }
}
