import { product, total } from '../core/arrays.js';
import {
  type Driver,
  isSoftware,
  type Launch,
  type Step,
  type Tensor,
  type TileLimits,
} from './driver.js';
import { BindGroups } from './webgpu-bindings.js';
import { type BufferMemory, UNIFORM_BYTES, WebGpuProgram, workgroupOf } from './webgpu-program.js';

// GPUBufferUsage and GPUMapMode are not globals in Node. The standard fixes their values.
const MAP_READ = 0x1;
const COPY_SOURCE = 0x4;
const COPY_DESTINATION = 0x8;
const UNIFORM = 0x40;
const STORAGE = 0x80;

export function describeAdapter({ info }: GPUAdapter): string {
  const names = [info?.vendor, info?.device || info?.architecture].filter(Boolean).join(' ');
  return names || info?.description || 'WebGPU adapter';
}

export class WebGpuDriver implements Driver<BufferMemory, WebGpuProgram> {
  readonly description: string;
  readonly hardware: boolean;
  /** 128 MiB, the largest buffer that every adapter takes. */
  readonly tile: TileLimits = { floats: 2 ** 25, work: 2 ** 33 };
  lost = false;
  private buffersMade = 0;
  private readonly groups: BindGroups;
  private readonly kept = new Map<string, GPUBuffer>();

  constructor(
    adapter: GPUAdapter,
    private readonly device: GPUDevice,
  ) {
    this.description = describeAdapter(adapter);
    this.hardware = !adapter.info?.isFallbackAdapter && !isSoftware(this.description);
    this.groups = new BindGroups(device);
    void device.lost.then(() => {
      this.lost = true;
    });
  }

  allocate(capacity: number): BufferMemory {
    const usage = STORAGE | COPY_SOURCE | COPY_DESTINATION;
    const buffer = this.device.createBuffer({ size: 4 * capacity, usage });
    return { id: this.buffersMade++, buffer, capacity, destroy: () => buffer.destroy() };
  }

  write({ buffer }: BufferMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    this.device.queue.writeBuffer(buffer, 4 * offset, values);
  }

  variant(launch: Launch): string {
    return workgroupOf(launch).join();
  }

  compile(launch: Launch<BufferMemory>): Promise<WebGpuProgram> {
    return WebGpuProgram.compile(this.device, launch);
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

  /** One submission for everything: on some hosts each costs more than a kernel. */
  async execute(
    steps: readonly Step<BufferMemory, WebGpuProgram>[],
    tensors: readonly Tensor<BufferMemory>[],
  ): Promise<Float32Array[]> {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const uniforms = this.reuse(
      'uniforms',
      UNIFORM_BYTES * steps.length,
      UNIFORM | COPY_DESTINATION,
    );
    const values = new DataView(new ArrayBuffer(UNIFORM_BYTES * steps.length));
    steps.forEach(({ program, launch }, i) => {
      program.writeUniforms(launch, values, UNIFORM_BYTES * i);
      const tensorsUsed = [...launch.args.filter((arg) => typeof arg !== 'number'), launch.output];
      const binding = { buffer: uniforms, offset: UNIFORM_BYTES * i, size: UNIFORM_BYTES };
      program.dispatch(pass, launch, this.groups.get(program, binding, tensorsUsed));
    });
    pass.end();
    this.device.queue.writeBuffer(uniforms, 0, values.buffer);
    return this.submitAndRead(encoder, tensors);
  }

  rest(): void {
    for (const buffer of this.kept.values()) buffer.destroy();
    this.kept.clear();
    this.groups.clear();
  }

  private reuse(purpose: string, size: number, usage: number): GPUBuffer {
    const kept = this.kept.get(purpose);
    if (kept && kept.size >= size) return kept;
    kept?.destroy();
    this.groups.clear();
    const buffer = this.device.createBuffer({ size, usage });
    this.kept.set(purpose, buffer);
    return buffer;
  }

  private async submitAndRead(
    encoder: GPUCommandEncoder,
    tensors: readonly Tensor<BufferMemory>[],
  ): Promise<Float32Array[]> {
    const sizes = tensors.map(({ shape }) => 4 * product(shape));
    const starts = sizes.map((_, i) => total(sizes.slice(0, i)));
    const size = total(sizes);
    const staging = this.reuse('staging', size, MAP_READ | COPY_DESTINATION);
    tensors.forEach(({ memory }, i) => {
      encoder.copyBufferToBuffer(memory.buffer, 0, staging, starts[i], sizes[i]);
    });
    this.device.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ, 0, size);
    const bytes = staging.getMappedRange(0, size).slice(0);
    staging.unmap();
    return starts.map((start, i) => new Float32Array(bytes, start, sizes[i] / 4));
  }
}
