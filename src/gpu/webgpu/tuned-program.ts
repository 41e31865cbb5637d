import type { Shader } from '../../core/kernel.js';
import type { Dispatch, Tensor } from '../runtime/driver.js';
import { type BufferMemory, nextId, type WebGpuProgram } from './program.js';

/** GPUShaderStage is no global in Node. The standard fixes its values. */
const COMPUTE = 0x4;

/** A tuned shader, compiled. */
export class TunedProgram implements WebGpuProgram<Dispatch<BufferMemory>> {
  readonly id = nextId();

  private constructor(
    readonly pipeline: GPUComputePipeline,
    readonly layout: GPUBindGroupLayout,
    private readonly arrays: readonly string[],
    private readonly settings: readonly string[],
  ) {}

  static async compile(device: GPUDevice, shader: Shader): Promise<TunedProgram> {
    const { reads, writes, settings = [], directives = '', code } = await shader.source();
    const arrays = [...Object.keys(reads), ...Object.keys(writes)];
    const declarations = arrays.map((name, i) => {
      const [access, type] = name in reads ? ['read', reads[name]] : ['read_write', writes[name]];
      return `@group(0) @binding(${i + 1}) var<storage, ${access}> ${name}: array<${type}>;`;
    });
    // A struct may not be empty.
    const fields = [...settings, 'unused'].map((name) => `${name}: f32`);
    const module = device.createShaderModule({
      code: `${directives}
        struct Settings { ${fields.join(', ')} }
        @group(0) @binding(0) var<uniform> settings: Settings;
        ${declarations.join('\n')}
        ${code}`,
    });
    const types = arrays.map(
      (name): GPUBufferBindingType => (name in reads ? 'read-only-storage' : 'storage'),
    );
    const layout = device.createBindGroupLayout({
      entries: ['uniform' as const, ...types].map((type, binding) => ({
        binding,
        visibility: COMPUTE,
        buffer: { type },
      })),
    });
    const pipeline = await device.createComputePipelineAsync({
      label: shader.key,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: 'main' },
    });
    return new TunedProgram(pipeline, layout, arrays, settings);
  }

  writeUniforms({ settings }: Dispatch, view: DataView, start: number): void {
    this.settings.forEach((name, i) => {
      view.setFloat32(start + 4 * i, settings[name], true);
    });
  }

  tensorsOf({ tensors }: Dispatch<BufferMemory>): Tensor<BufferMemory>[] {
    return this.arrays.map((name) => tensors[name] as Tensor<BufferMemory>);
  }

  groupsOf({ groups }: Dispatch): readonly number[] {
    return groups;
  }

  destroy(): void {}
}
