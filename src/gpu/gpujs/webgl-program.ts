import { WebGLKernel } from 'gpu.js/src/backend/web-gl/kernel.js';
import { WebGL2Kernel } from 'gpu.js/src/backend/web-gl2/kernel.js';
import { product } from '../../core/arrays.js';
import { axesOf, type Launch, type Program } from '../runtime/driver.js';
import type { GlTextures, TextureMemory } from '../webgl/textures.js';
import { oneLaneAThread, withExactCodec } from './byte-textures.js';
import { patched } from './patched.js';
import { commonSettings } from './settings.js';

/** A kernel that GPU.js compiled for WebGL. It draws into our textures rather than its own. */
export class WebGlProgram implements Program {
  private readonly kernel: WebGLKernel;
  private readonly lanes: number;

  constructor(
    private readonly textures: GlTextures,
    canvas: object,
    launch: Launch<TextureMemory>,
  ) {
    const floats = textures.floatsPerTexel === 4;
    const lanes = floats ? launch.kernel.lanes : 1;
    const { source } = launch.kernel;
    const textureType = floats ? 'MemoryOptimizedNumberTexture' : 'NumberTexture';
    const Compiler = textures.version === 2 ? WebGL2Kernel : WebGLKernel;
    const kernel = new Compiler(lanes === launch.kernel.lanes ? source : oneLaneAThread(source), {
      ...commonSettings(launch),
      context: textures.gl,
      canvas,
      argumentTypes: launch.args.map((arg) => (typeof arg === 'number' ? 'Float' : textureType)),
      returnType: lanes === 4 ? 'Array(4)' : 'Number',
      precision: floats ? 'single' : 'unsigned',
      optimizeFloatMemory: floats && lanes === 1,
      tactic: 'precision',
      // Its checks open a second context, and judge that one instead of ours.
      validate: false,
    });
    const assemble = kernel.getFragmentShader.bind(kernel);
    kernel.getFragmentShader = (args): string => {
      // Each read divides by its texture's width. All of ours have the same, and a constant is far cheaper.
      const shader = patched(assemble(args), /int w = texSize\.x;/g, `int w = ${textures.width};`);
      return floats ? shader : withExactCodec(shader);
    };
    kernel.build(...this.argumentsOf(launch));
    this.kernel = kernel;
    this.lanes = lanes;
  }

  run(launch: Launch<TextureMemory>): void {
    const { kernel, textures } = this;
    const { gl } = textures;
    const { memory, shape, offset = 0 } = launch.output;
    const extent = textures.extent(product(shape));
    const [width, height] = extent;
    kernel.threadDim = axesOf(shape, this.lanes);
    kernel.texSize = kernel.maxTexSize = extent;
    const [left, top] = textures.texelOf(offset);
    gl.viewport(left, top, width, height);
    // GPU.js would clip an output that begins elsewhere than at the first texel.
    gl.disable(gl.SCISSOR_TEST);
    textures.attached(kernel.framebuffer, memory.texture, () => {
      kernel.run(...this.argumentsOf(launch));
    });
  }

  destroy(): void {
    this.kernel.destroy(true);
  }

  private argumentsOf({ args }: Launch<TextureMemory>): unknown[] {
    const { width, gl } = this.textures;
    return args.map((arg) => {
      if (typeof arg === 'number') return arg;
      const { texture, height } = arg.memory;
      return { texture, size: [width, height], dimensions: axesOf(arg.shape), context: gl };
    });
  }
}
