import { product } from '../../core/arrays.js';
import type { Memory, Tensor } from '../runtime/driver.js';
import { isLost, takeError } from './errors.js';

export interface TextureMemory extends Memory {
  readonly texture: WebGLTexture;
  readonly height: number;
}

/**
 * Flat arrays of floats, kept in textures of one width: four floats to a texel, or, on a device
 * that cannot draw to float textures, one float in a texel's four bytes.
 */
export class GlTextures {
  readonly floatsPerTexel: 1 | 4;
  readonly width: number;
  private readonly tallest: number;
  private readonly framebuffer: WebGLFramebuffer;

  constructor(
    readonly gl: WebGLRenderingContext,
    readonly version: 1 | 2,
  ) {
    // A viewport past its own limit is clipped without an error.
    const viewport = gl.getParameter(gl.MAX_VIEWPORT_DIMS) as Int32Array;
    const side = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE) as number, viewport[0], viewport[1]);
    this.tallest = 2 ** (31 - Math.clz32(side));
    this.width = Math.min(this.tallest, 4096);
    this.framebuffer = gl.createFramebuffer();
    this.floatsPerTexel = this.drawsToFloats() ? 4 : 1;
  }

  /** The most floats in one texture. */
  get capacity(): number {
    return this.width * this.tallest * this.floatsPerTexel;
  }

  /** The [width, height] of the texels that hold the first `floats` floats. */
  extent(floats: number): number[] {
    const texels = Math.ceil(floats / this.floatsPerTexel);
    return [Math.min(texels, this.width), Math.ceil(texels / this.width)];
  }

  /** The [x, y] of the texel that holds a float. */
  texelOf(offset: number): number[] {
    const texel = offset / this.floatsPerTexel;
    return [texel % this.width, Math.floor(texel / this.width)];
  }

  allocate(floats: number): TextureMemory {
    if (floats > this.capacity) throw new Error(`${floats} floats do not fit in one texture`);
    const [, height] = this.extent(floats);
    const texture = this.create(this.width, height, this.floatsPerTexel === 4);
    const capacity = this.width * height * this.floatsPerTexel;
    const destroy = (): void => {
      if (!isLost(this.gl)) this.gl.deleteTexture(texture);
    };
    return { texture, height, capacity, destroy };
  }

  write({ texture }: TextureMemory, values: Float32Array<ArrayBuffer>, offset: number): void {
    const { gl } = this;
    const [width, height] = this.extent(values.length);
    const texels = new Float32Array(width * height * this.floatsPerTexel);
    texels.set(values);
    const top = offset / this.floatsPerTexel / this.width;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, width, height, gl.RGBA, ...this.typed(texels));
  }

  read({ memory, shape }: Tensor<TextureMemory>): Float32Array<ArrayBuffer> {
    const { gl } = this;
    const [width, height] = this.extent(product(shape));
    const texels = new Float32Array(width * height * this.floatsPerTexel);
    this.attached(this.framebuffer, memory.texture, () => {
      gl.readPixels(0, 0, width, height, gl.RGBA, ...this.typed(texels));
    });
    return texels.subarray(0, product(shape));
  }

  /** Detaches afterwards, because a framebuffer keeps a deleted texture's memory alive. */
  attached<Result>(
    framebuffer: WebGLFramebuffer,
    texture: WebGLTexture,
    use: () => Result,
  ): Result {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    try {
      return use();
    } finally {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
    }
  }

  private typed(texels: Float32Array): [GLenum, ArrayBufferView] {
    if (this.floatsPerTexel === 4) return [this.gl.FLOAT, texels];
    return [this.gl.UNSIGNED_BYTE, new Uint8Array(texels.buffer)];
  }

  private create(width: number, height: number, floats: boolean): WebGLTexture {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    const format = floats && this.version === 2 ? (gl as WebGL2RenderingContext).RGBA32F : gl.RGBA;
    const type = floats ? gl.FLOAT : gl.UNSIGNED_BYTE;
    gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, gl.RGBA, type, null);
    return texture;
  }

  /** Many phones sample float textures but cannot draw or read them, so the extension is no proof. */
  private drawsToFloats(): boolean {
    const { gl } = this;
    const extension = this.version === 2 ? 'EXT_color_buffer_float' : 'OES_texture_float';
    if (!gl.getExtension(extension)) return false;
    if (this.version === 1) gl.getExtension('WEBGL_color_buffer_float');
    const texture = this.create(1, 1, true);
    const status = this.attached(this.framebuffer, texture, () => {
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, new Float32Array(4));
      return gl.checkFramebufferStatus(gl.FRAMEBUFFER);
    });
    gl.deleteTexture(texture);
    return takeError(gl) === gl.NO_ERROR && status === gl.FRAMEBUFFER_COMPLETE;
  }
}
