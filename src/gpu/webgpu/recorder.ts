import { product } from '../../core/arrays.js';
import type { CompiledLaunch, Dispatch, Tensor } from '../runtime/driver.js';
import { type BufferMemory, UNIFORM_BYTES, type WebGpuProgram } from './program.js';

/** The HMM aligner uses 5,000 in an iteration over 100,000 pairs. Past this, old groups are of no use. */
const MOST_GROUPS = 2 ** 13;

export type BufferLaunch = CompiledLaunch<BufferMemory, WebGpuProgram>;

/** The steps, each with its part of `uniforms`, and then a copy of the results, end to end, to `staging`. */
export interface Submission {
  readonly steps: readonly BufferLaunch[];
  readonly repeats: number;
  readonly uniforms: GPUBuffer;
  readonly results: readonly Tensor<BufferMemory>[];
  readonly staging: GPUBuffer;
}

/** A step, ready to be recorded any number of times. */
interface BoundStep {
  readonly pipeline: GPUComputePipeline;
  readonly group: GPUBindGroup;
  readonly groups: readonly number[];
}

/** Turns steps into commands. Each iteration needs the same bind groups, so those are kept. */
export class Recorder {
  private readonly groups = new Map<string, GPUBindGroup>();

  constructor(private readonly device: GPUDevice) {}

  /** Repeats go in submissions that double in length, so that the device works while they are recorded. */
  submit({ steps, repeats, uniforms, results, staging }: Submission): void {
    const bound = steps.map((step, i) => this.bind(step, i, uniforms));
    const repeated = bound.filter((_, i) => !(steps[i].launch as Dispatch).once);
    for (let done = 0; done < repeats; ) {
      const end = Math.min(2 * done + 1, repeats);
      const encoder = this.device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      for (; done < end; done++) {
        for (const {
          pipeline,
          group,
          groups: [x, y, z],
        } of done === 0 ? bound : repeated) {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, group);
          pass.dispatchWorkgroups(x, y ?? 1, z ?? 1);
        }
      }
      pass.end();
      let start = 0;
      for (const { memory, shape, offset = 0 } of done === repeats ? results : []) {
        const bytes = 4 * product(shape);
        encoder.copyBufferToBuffer(memory.buffer, 4 * offset, staging, start, bytes);
        start += bytes;
      }
      this.device.queue.submit([encoder.finish()]);
    }
  }

  /** Call when `uniforms` is replaced. */
  forget(): void {
    this.groups.clear();
  }

  private bind({ program, launch }: BufferLaunch, index: number, uniforms: GPUBuffer): BoundStep {
    const tensors = program.tensorsOf(launch);
    let key = `${program.id} ${index}`;
    for (const { memory, offset = 0 } of tensors) key += ` ${memory.id}+${offset}`;
    let group = this.groups.get(key);
    if (!group) {
      if (this.groups.size >= MOST_GROUPS) this.groups.clear();
      const resources = [
        { buffer: uniforms, offset: UNIFORM_BYTES * index, size: UNIFORM_BYTES },
        ...tensors.map(({ memory, offset = 0 }) => ({ buffer: memory.buffer, offset: 4 * offset })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      group = this.device.createBindGroup({ layout: program.layout, entries });
      this.groups.set(key, group);
    }
    return { pipeline: program.pipeline, group, groups: program.groupsOf(launch) };
  }
}
