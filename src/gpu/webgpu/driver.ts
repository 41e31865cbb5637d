import { product, roundUp, total } from '../../core/arrays.js';
import type { AdapterTraits } from '../../core/kernel.js';
import { PortableProgram } from '../gpujs/webgpu-program.js';
import {
  type CompiledLaunch,
  type Dispatch,
  type Driver,
  isSoftware,
  type Launch,
  type Tensor,
  type TileLimits,
} from '../runtime/driver.js';
import { type BufferMemory, nextId, UNIFORM_BYTES, type WebGpuProgram } from './program.js';
import { Recorder } from './recorder.js';
import { workgroupOf } from './threads.js';
import { TunedProgram } from './tuned-program.js';

// GPUBufferUsage and GPUMapMode are not globals in Node. The standard fixes their values.
const MAP_READ = 0x1;
const COPY_SOURCE = 0x4;
const COPY_DESTINATION = 0x8;
const UNIFORM = 0x40;
const STORAGE = 0x80;

/** Submitted in pieces of this many floats, an upload reuses Dawn's staging memory, and is four times as fast. */
const PIECE = 2 ** 18;

export function describeAdapter({ info }: GPUAdapter): string {
  const names = [info?.vendor, info?.device || info?.architecture].filter(Boolean).join(' ');
  // Deno gives the vendor and the device as numbers, and the name as the description.
  return (/[a-z]/i.test(names) ? names : info?.description) || 'WebGPU adapter';
}

const TENSOR_FEATURES = [
  'shader-f16',
  'subgroups',
  'chromium-experimental-subgroup-matrix',
] as GPUFeatureName[];

/** One shape of matrix product that an adapter lists. */
interface MatrixConfig {
  readonly componentType: string;
  readonly resultComponentType: string;
  readonly M: number;
  readonly N: number;
  readonly K: number;
}

function hasTensorCores({ features, info, limits }: GPUAdapter): boolean {
  if (limits.maxComputeWorkgroupStorageSize < 48 * 2 ** 10) return false;
  if (Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize) < 2 ** 29) return false;
  if (!TENSOR_FEATURES.every((feature) => features.has(feature))) return false;
  const { subgroupMatrixConfigs = [] } = info as { subgroupMatrixConfigs?: MatrixConfig[] };
  const isOurs = ({ componentType, resultComponentType, M, N, K }: MatrixConfig): boolean =>
    componentType === 'f16' && resultComponentType === 'f32' && M === 16 && N === 16 && K === 16;
  return (
    info.subgroupMinSize === 32 &&
    info.subgroupMaxSize === 32 &&
    Array.from(subgroupMatrixConfigs).some(isOurs)
  );
}

/** All of it is optional. An aligner's table is one buffer, and can pass the default 128 MiB. */
export function wishesOf(adapter: GPUAdapter): GPUDeviceDescriptor {
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } =
    adapter.limits;
  return {
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize },
    requiredFeatures: hasTensorCores(adapter) ? TENSOR_FEATURES : [],
  };
}

/** WebGPU does not tell a GPU's speed. The slowest of each kind does this work in about half a second. */
function traitsOf({ info }: GPUAdapter, { features }: GPUDevice, hardware: boolean): AdapterTraits {
  const isRecentNvidia =
    info?.vendor === 'nvidia' && !/fermi|kepler|maxwell|pascal|turing/.test(info.architecture);
  const work = !hardware ? 2 ** 25 : isRecentNvidia ? 2 ** 39 : 2 ** 35;
  const tensorCores = TENSOR_FEATURES.every((feature) => features.has(feature));
  return { hardware, work, fastFormWork: hardware ? 2 ** 29 : Infinity, tensorCores };
}

export class WebGpuDriver implements Driver<BufferMemory, WebGpuProgram> {
  readonly description: string;
  readonly hardware: boolean;
  readonly tile: TileLimits;
  readonly traits: AdapterTraits;
  lost = false;
  private readonly recorder: Recorder;
  private readonly kept = new Map<string, GPUBuffer>();

  constructor(
    adapter: GPUAdapter,
    private readonly device: GPUDevice,
    readonly note?: string,
  ) {
    this.description = describeAdapter(adapter);
    this.hardware = !adapter.info?.isFallbackAdapter && !isSoftware(this.description);
    // Every adapter takes buffers of 128 MiB. Rows may use larger ones, which leaves fewer tiles.
    const stored =
      Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize, 2 ** 30) / 4;
    this.tile = { floats: 2 ** 25, work: 2 ** 33, stored };
    this.traits = traitsOf(adapter, device, this.hardware);
    this.recorder = new Recorder(device);
    void device.lost.then(() => {
      this.lost = true;
    });
  }

  allocate(capacity: number): BufferMemory {
    const usage = STORAGE | COPY_SOURCE | COPY_DESTINATION;
    // Tuned shaders read whole vectors of four floats.
    const buffer = this.device.createBuffer({ size: 4 * roundUp(capacity, 4), usage });
    return { id: nextId(), buffer, capacity, destroy: () => buffer.destroy() };
  }

  write({ buffer }: BufferMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    const { queue } = this.device;
    // No piece is empty, since such a write crashes wgpu, on which Deno and Firefox run.
    for (let at = 0; at < values.length; at += PIECE) {
      queue.writeBuffer(buffer, 4 * (offset + at), values.subarray(at, at + PIECE));
      if (values.length > PIECE) queue.submit([]);
    }
  }

  variant(launch: Launch): string {
    return workgroupOf(launch).join();
  }

  compile(launch: Launch | Dispatch): Promise<WebGpuProgram> {
    if ('shader' in launch)
      return TunedProgram.compile(this.device, launch.shader) as Promise<WebGpuProgram>;
    return PortableProgram.compile(this.device, launch) as Promise<WebGpuProgram>;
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
    repeats: number,
  ): Promise<Float32Array<ArrayBuffer>[]> {
    const sizes = results.map(({ shape }) => product(shape));
    const bytes = 4 * total(sizes);
    const uniforms = this.writeUniforms(steps);
    const staging = this.reuse('staging', bytes, MAP_READ | COPY_DESTINATION);
    this.recorder.submit({ steps, repeats, uniforms, results, staging });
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
    if (steps.length > 0) this.device.queue.writeBuffer(uniforms, 0, values.buffer);
    return uniforms;
  }
}
