import type { Dispatch, Launch, Memory, Program, Tensor } from '../runtime/driver.js';

export interface BufferMemory extends Memory {
  readonly id: number;
  readonly buffer: GPUBuffer;
}

/** Room for one launch's uniforms, and the alignment that WebGPU asks of them. */
export const UNIFORM_BYTES = 256;

let made = 0;

/** Tells buffers and programs apart in the keys of bind groups. */
export const nextId = (): number => made++;

/** A pipeline whose binding 0 is its uniforms, and whose other bindings are tensors. */
export interface WebGpuProgram<Call = Launch<BufferMemory> | Dispatch<BufferMemory>>
  extends Program {
  readonly id: number;
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  writeUniforms(call: Call, view: DataView, start: number): void;
  tensorsOf(call: Call): Tensor<BufferMemory>[];
  groupsOf(call: Call): readonly number[];
}
