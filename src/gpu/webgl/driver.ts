import { WebGLKernel } from 'gpu.js/src/backend/web-gl/kernel.js';
import { WebGL2Kernel } from 'gpu.js/src/backend/web-gl2/kernel.js';
import { product } from '../../core/arrays.js';
import { oneLaneAThread, withExactCodec } from '../gpujs/byte-textures.js';
import {
  axesOf,
  commonSettings,
  type Driver,
  isSoftware,
  type Launch,
  type Program,
  type Step,
  type Tensor,
  type TileLimits,
} from '../runtime/driver.js';
import { isLost, takeError } from './errors.js';
import { GlTextures, type TextureMemory } from './textures.js';

interface GlProgram extends Program {
  readonly kernel: WebGLKernel;
  readonly lanes: number;
}

/** WebGL 1, WebGL 2 and headless-gl. */
export class GlDriver implements Driver<TextureMemory, GlProgram> {
  readonly hardware: boolean;
  readonly tile: TileLimits;
  private readonly textures: GlTextures;
  /** GPU.js resizes its canvas to the largest output. Nothing is ever drawn to the real one. */
  private readonly canvas = {};

  constructor(
    private readonly gl: WebGLRenderingContext,
    private readonly version: 1 | 2,
    readonly description: string,
  ) {
    this.hardware = !isSoftware(description);
    this.textures = new GlTextures(gl, version);
    // Old devices hold their integers in floats, which count exactly up to 2²⁴.
    this.tile = { floats: Math.min(2 ** 24, this.textures.capacity), work: 2 ** 30 };
    gl.disable(gl.DITHER);
  }

  get lost(): boolean {
    return isLost(this.gl);
  }

  allocate(floats: number): TextureMemory {
    return this.textures.allocate(floats);
  }

  write(memory: TextureMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    this.textures.write(memory, values, offset);
  }

  variant(): string {
    return '';
  }

  async compile(launch: Launch<TextureMemory>): Promise<GlProgram> {
    const floats = this.textures.floatsPerTexel === 4;
    const lanes = floats ? launch.kernel.lanes : 1;
    const { source } = launch.kernel;
    const textureType = floats ? 'MemoryOptimizedNumberTexture' : 'NumberTexture';
    const Kernel = this.version === 2 ? WebGL2Kernel : WebGLKernel;
    const kernel = new Kernel(lanes === launch.kernel.lanes ? source : oneLaneAThread(source), {
      ...commonSettings(launch),
      context: this.gl,
      canvas: this.canvas,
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
      const shader = assemble(args).replace(
        /int w = texSize\.x;/g,
        `int w = ${this.textures.width};`,
      );
      return floats ? shader : withExactCodec(shader);
    };
    kernel.build(...this.argumentsOf(launch));
    return { kernel, lanes, destroy: () => kernel.destroy(true) };
  }

  async guard<Result>(work: () => Promise<Result>): Promise<Result> {
    const { gl } = this;
    const outcome = work();
    await outcome.catch(() => undefined);
    // A lost context reads back zeros without complaint.
    if (this.lost) throw new Error('the context was lost');
    const error = takeError(gl);
    if (error === gl.OUT_OF_MEMORY) throw new Error('the device is out of memory');
    if (error !== gl.NO_ERROR) throw new Error(`GL error ${error}`);
    return outcome;
  }

  async execute(
    steps: readonly Step<TextureMemory, GlProgram>[],
    tensors: readonly Tensor<TextureMemory>[],
  ): Promise<Float32Array<ArrayBuffer>[]> {
    for (const { program, launch } of steps) this.run(program, launch);
    return tensors.map((tensor) => this.textures.read(tensor));
  }

  rest(): void {}

  private argumentsOf({ args }: Launch<TextureMemory>): unknown[] {
    return args.map((arg) => {
      if (typeof arg === 'number') return arg;
      const { texture, height } = arg.memory;
      const size = [this.textures.width, height];
      return { texture, size, dimensions: axesOf(arg.shape), context: this.gl };
    });
  }

  private run({ kernel, lanes }: GlProgram, launch: Launch<TextureMemory>): void {
    const { memory, shape, offset = 0 } = launch.output;
    const extent = this.textures.extent(product(shape));
    kernel.threadDim = axesOf(shape, lanes);
    kernel.texSize = kernel.maxTexSize = extent;
    const [left, top] = this.textures.texelOf(offset);
    this.gl.viewport(left, top, extent[0], extent[1]);
    // GPU.js would clip an output that begins elsewhere than at the first texel.
    this.gl.disable(this.gl.SCISSOR_TEST);
    this.textures.attached(kernel.framebuffer, memory.texture, () => {
      kernel.run(...this.argumentsOf(launch));
    });
  }
}
