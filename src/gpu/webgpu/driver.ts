import { product, total } from '../../core/arrays.js';
import { type BufferMemory, UNIFORM_BYTES, WebGpuProgram } from '../gpujs/webgpu-program.js';
import {
  type CompiledLaunch,
  type Driver,
  isSoftware,
  type Launch,
  type Tensor,
  type TileLimits,
} from '../runtime/driver.js';
import { Recorder } from './recorder.js';
import { arrange } from './threads.js';

// GPUBufferUsage and GPUMapMode are not globals in Node. The standard fixes their values.
const MAP_READ = 0x1;
const COPY_SOURCE = 0x4;
const COPY_DESTINATION = 0x8;
const UNIFORM = 0x40;
const STORAGE = 0x80;

let buffersMade = 0;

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
  /** What keeps a large GPU busy. A software renderer would only compile its blocks slowly. */
  readonly enoughThreads: number;
  private readonly recorder: Recorder;
  private readonly kept = new Map<string, GPUBuffer>();

  constructor(
    adapter: GPUAdapter,
    private readonly device: GPUDevice,
  ) {
    this.description = describeAdapter(adapter);
    this.hardware = !adapter.info?.isFallbackAdapter && !isSoftware(this.description);
    this.enoughThreads = this.hardware ? 2 ** 16 : Infinity;
    this.recorder = new Recorder(device);
    void device.lost.then(() => {
      this.lost = true;
    });
  }

  allocate(capacity: number): BufferMemory {
    const usage = STORAGE | COPY_SOURCE | COPY_DESTINATION;
    const buffer = this.device.createBuffer({ size: 4 * capacity, usage });
    return { id: buffersMade++, buffer, capacity, destroy: () => buffer.destroy() };
  }

  write({ buffer }: BufferMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    this.device.queue.writeBuffer(buffer, 4 * offset, values);
  }

  variant(launch: Launch): string {
    const { block, workgroup } = arrange(launch, this.enoughThreads);
    return `${block?.x} ${block?.y} ${workgroup.join()}`;
  }

  compile(launch: Launch<BufferMemory>): Promise<WebGpuProgram> {
    return WebGpuProgram.compile(this.device, launch, arrange(launch, this.enoughThreads));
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
    steps: readonly CompiledLaunch<BufferMemory, WebGpuProgram>[],
    results: readonly Tensor<BufferMemory>[],
  ): Promise<Float32Array<ArrayBuffer>[]> {
    const sizes = results.map(({ shape }) => product(shape));
    const bytes = 4 * total(sizes);
    const uniforms = this.writeUniforms(steps);
    const staging = this.reuse('staging', bytes, MAP_READ | COPY_DESTINATION);
    this.recorder.submit({ steps, uniforms, results, staging });
    await staging.mapAsync(MAP_READ, 0, bytes);
    const copy = staging.getMappedRange(0, bytes).slice(0);
    staging.unmap();
    return sizes.map((size, i) => new Float32Array(copy, 4 * total(sizes.slice(0, i)), size));
  }

  rest(): void {
    for (const buffer of this.kept.values()) buffer.destroy();
    this.kept.clear();
    this.recorder.forget();
  }

  private reuse(purpose: string, size: number, usage: number): GPUBuffer {
    const kept = this.kept.get(purpose);
    if (kept && kept.size >= size) return kept;
    kept?.destroy();
    this.recorder.forget();
    const buffer = this.device.createBuffer({ size, usage });
    this.kept.set(purpose, buffer);
    return buffer;
  }

  private writeUniforms(steps: readonly CompiledLaunch<BufferMemory, WebGpuProgram>[]): GPUBuffer {
    const values = new DataView(new ArrayBuffer(UNIFORM_BYTES * steps.length));
    steps.forEach(({ program, launch }, i) => {
      program.writeUniforms(launch, values, UNIFORM_BYTES * i);
    });
    const uniforms = this.reuse('uniforms', values.byteLength, UNIFORM | COPY_DESTINATION);
    this.device.queue.writeBuffer(uniforms, 0, values.buffer);
    return uniforms;
  }
}
