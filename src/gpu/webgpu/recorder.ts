import { product } from '../../core/arrays.js';
import { type BufferMemory, UNIFORM_BYTES, type WebGpuProgram } from '../gpujs/webgpu-program.js';
import type { CompiledLaunch, Tensor } from '../runtime/driver.js';

/** The HMM aligner uses 5,000 in an iteration over 100,000 pairs. Past this, old groups are of no use. */
const MOST_GROUPS = 2 ** 13;

type BufferLaunch = CompiledLaunch<BufferMemory, WebGpuProgram>;

/** The steps, each with its part of `uniforms`, and then a copy of the results, end to end, to `staging`. */
export interface Submission {
  readonly steps: readonly BufferLaunch[];
  readonly uniforms: GPUBuffer;
  readonly results: readonly Tensor<BufferMemory>[];
  readonly staging: GPUBuffer;
}

function tensorsOf({ launch }: BufferLaunch): Tensor<BufferMemory>[] {
  return [...launch.args.filter((arg) => typeof arg !== 'number'), launch.output];
}

function bindingsOf(step: BufferLaunch, index: number): string {
  let key = `${step.program.id} ${index}`;
  for (const { memory, offset = 0 } of tensorsOf(step)) key += ` ${memory.id}+${offset}`;
  return key;
}

/** What tells a submission's commands apart. The contents of its buffers do not. */
function signatureOf({ steps, results }: Submission): string {
  const launches = steps.map(
    (step, i) => `${bindingsOf(step, i)} ${step.launch.output.shape.join()}`,
  );
  const copies = results.map(({ memory, shape }) => `${memory.id} ${shape.join()}`);
  return launches.concat(copies).join(';');
}

/**
 * Recording a pass takes as long as a small kernel, and each iteration needs the same commands. So
 * bind groups are kept, and once a submission repeats, the next is recorded while the device works.
 */
export class Recorder {
  private readonly groups = new Map<string, GPUBindGroup>();
  private last?: { signature: string; again?: GPUCommandBuffer };

  constructor(private readonly device: GPUDevice) {}

  submit(submission: Submission): void {
    const signature = signatureOf(submission);
    const repeated = this.last?.signature === signature ? this.last : undefined;
    this.device.queue.submit([repeated?.again ?? this.record(submission)]);
    this.last = { signature, again: repeated && this.record(submission) };
  }

  /** Call when `uniforms` or `staging` is replaced. */
  forget(): void {
    this.groups.clear();
    this.last = undefined;
  }

  private record({ steps, uniforms, results, staging }: Submission): GPUCommandBuffer {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    steps.forEach((step, i) => {
      step.program.dispatch(pass, step.launch, this.groupOf(step, i, uniforms));
    });
    pass.end();
    let start = 0;
    for (const { memory, shape } of results) {
      const bytes = 4 * product(shape);
      encoder.copyBufferToBuffer(memory.buffer, 0, staging, start, bytes);
      start += bytes;
    }
    return encoder.finish();
  }

  private groupOf(step: BufferLaunch, index: number, uniforms: GPUBuffer): GPUBindGroup {
    const key = bindingsOf(step, index);
    let group = this.groups.get(key);
    if (!group) {
      if (this.groups.size >= MOST_GROUPS) this.groups.clear();
      const resources = [
        { buffer: uniforms, offset: UNIFORM_BYTES * index, size: UNIFORM_BYTES },
        ...tensorsOf(step).map(({ memory, offset = 0 }) => ({
          buffer: memory.buffer,
          offset: 4 * offset,
        })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      group = this.device.createBindGroup({ layout: step.program.layout, entries });
      this.groups.set(key, group);
    }
    return group;
  }
}
