import { WebGlProgram } from '../gpujs/webgl-program.js';
import {
  type CompiledLaunch,
  type Driver,
  isSoftware,
  type Launch,
  type Tensor,
  type TileLimits,
} from '../runtime/driver.js';
import { isLost, takeError } from './errors.js';
import { GlTextures, type TextureMemory } from './textures.js';

/** WebGL 1, WebGL 2 and headless-gl. */
export class GlDriver implements Driver<TextureMemory, WebGlProgram> {
  readonly hardware: boolean;
  readonly tile: TileLimits;
  private readonly textures: GlTextures;
  /** GPU.js resizes its canvas to the largest output. Nothing is ever drawn to the real one. */
  private readonly canvas = {};

  constructor(
    private readonly gl: WebGLRenderingContext,
    version: 1 | 2,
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

  async compile(launch: Launch<TextureMemory>): Promise<WebGlProgram> {
    return new WebGlProgram(this.textures, this.canvas, launch);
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
    steps: readonly CompiledLaunch<TextureMemory, WebGlProgram>[],
    tensors: readonly Tensor<TextureMemory>[],
  ): Promise<Float32Array<ArrayBuffer>[]> {
    for (const { program, launch } of steps) program.run(launch as Launch<TextureMemory>);
    return tensors.map((tensor) => this.textures.read(tensor));
  }

  rest(): void {}
}
