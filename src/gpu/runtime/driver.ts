import type { AdapterTraits, Kernel, Shader } from '../../core/kernel.js';

/** Room for floats on a device: a buffer or a texture. */
export interface Memory {
  readonly capacity: number;
  destroy(): void;
}

/** A row-major array on a device. A kernel reads shape [a, b, c] as `tensor[a][b][c]`. */
export interface Tensor<M extends Memory = Memory> {
  readonly memory: M;
  readonly shape: readonly number[];
  /** The floats before it in the memory. WebGL takes this only for an output: see `partOf`. */
  readonly offset?: number;
}

/** One run of a kernel, with one thread for each float of `output`, or for each four. */
export interface Launch<M extends Memory = Memory> {
  readonly kernel: Kernel;
  readonly constants: Readonly<Record<string, number>>;
  readonly args: readonly (Tensor<M> | number)[];
  readonly output: Tensor<M>;
}

/** One run of a tuned shader. It takes the tensors and settings that it names, and ignores the rest. */
export interface Dispatch<M extends Memory = Memory> {
  readonly shader: Shader;
  readonly groups: readonly number[];
  readonly tensors: Readonly<Record<string, Tensor<M> | undefined>>;
  readonly settings: Readonly<Record<string, number>>;
  /** Whether repeats leave it out, since what it wrote still holds. */
  readonly once?: boolean;
}

/** WebGPU's limit on a dispatch's workgroups, along each axis. */
export const MOST_WORKGROUPS = 65535;

/** A compiled kernel or shader. */
export interface Program {
  destroy(): void;
}

export interface CompiledLaunch<M extends Memory = Memory, P extends Program = Program> {
  readonly program: P;
  readonly launch: Launch<M> | Dispatch<M>;
}

/** What differs between WebGPU and WebGL. GPU.js compiles the kernels; we own the memory. */
export interface Driver<M extends Memory = Memory, P extends Program = Program> {
  readonly description: string;
  readonly hardware: boolean;
  /** For the device's entry in `backends()`. */
  readonly note?: string;
  /** The most floats in a tile's tensor, and the most multiply-adds in a launch, on a real GPU. */
  readonly tile: TileLimits;
  /** Only where tuned shaders run. */
  readonly traits?: AdapterTraits;
  readonly lost: boolean;
  allocate(floats: number): M;
  /** `offset` is a multiple of `WRITE_STEP`. */
  write(memory: M, values: Float32Array<ArrayBuffer>, offset: number): void;
  /** What tells this launch's program apart, besides its kernel and constants. */
  variant(launch: Launch<M>): string;
  compile(launch: Launch<M> | Dispatch<M>): Promise<P>;
  /** Runs `work`, and rejects if the device reported an error or was lost meanwhile. */
  guard<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Runs the steps in order, `repeats` times, then reads the tensors. Only WebGPU repeats. */
  execute(
    steps: readonly CompiledLaunch<M, P>[],
    tensors: readonly Tensor<M>[],
    repeats: number,
  ): Promise<Float32Array<ArrayBuffer>[]>;
  /** Frees what the driver keeps between reads. */
  rest(): void;
}

export interface TileLimits {
  readonly floats: number;
  readonly work: number;
  /** The most floats of rows in one piece of memory, if that is more than `floats`. */
  readonly stored?: number;
}

/** Long arrays go up in pieces of this many floats, which bounds the drivers' own copies. */
export const WRITE_STEP = 2 ** 20;

/** A shape as GPU.js has it: [x, y, z]. */
export function axesOf(shape: readonly number[], lanes = 1): number[] {
  const rank = shape.length;
  return [shape[rank - 1] / lanes, rank > 1 ? shape[rank - 2] : 1, rank > 2 ? shape[rank - 3] : 1];
}

export function isSoftware(description: string): boolean {
  return /swiftshader|llvmpipe|lavapipe|softpipe|software|basic render/i.test(description);
}
