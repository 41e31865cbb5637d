import type { Tensor } from './driver.js';
import type { BufferMemory, WebGpuProgram } from './webgpu-program.js';

/** The HMM aligner uses 5,000 in an iteration over 100,000 pairs. Past this, old groups are of no use. */
const MOST_GROUPS = 2 ** 13;

/** Making a bind group takes longer than a small kernel, and each iteration needs the same ones. */
export class BindGroups {
  private readonly groups = new Map<string, GPUBindGroup>();

  constructor(private readonly device: GPUDevice) {}

  get(
    program: WebGpuProgram,
    uniforms: GPUBufferBinding,
    tensors: readonly Tensor<BufferMemory>[],
  ): GPUBindGroup {
    let key = `${program.id} ${uniforms.offset}`;
    for (const { memory, offset = 0 } of tensors) key += ` ${memory.id}+${offset}`;
    let group = this.groups.get(key);
    if (!group) {
      if (this.groups.size >= MOST_GROUPS) this.clear();
      const resources = [
        uniforms,
        ...tensors.map(({ memory, offset = 0 }) => ({ buffer: memory.buffer, offset: 4 * offset })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      group = this.device.createBindGroup({ layout: program.layout, entries });
      this.groups.set(key, group);
    }
    return group;
  }

  clear(): void {
    this.groups.clear();
  }
}
