import type { Driver } from './runtime/driver.js';
import { openAdapters, preferredAdapters } from './webgpu/adapters.js';

export async function openWebGpu(): Promise<Driver[]> {
  const remedy = 'Use a browser with WebGPU enabled, on a page served over HTTPS or from localhost';
  const gpu = typeof navigator === 'undefined' ? undefined : navigator.gpu;
  if (!gpu) throw new Error(`There is no WebGPU here. ${remedy}`);
  return openAdapters(await preferredAdapters(gpu), remedy);
}

function createContext(version: 1 | 2): WebGLRenderingContext | null {
  const settings = { depth: false, antialias: false, powerPreference: 'high-performance' };
  const name = version === 2 ? 'webgl2' : 'webgl';
  if (typeof document === 'undefined') {
    if (typeof OffscreenCanvas === 'undefined') return null;
    return new OffscreenCanvas(1, 1).getContext(name, settings) as WebGLRenderingContext | null;
  }
  const canvas = document.createElement('canvas');
  const prefixed = (): unknown => canvas.getContext(`experimental-${name}`, settings);
  return (canvas.getContext(name, settings) ?? prefixed()) as WebGLRenderingContext | null;
}

export async function openWebGl(version: 1 | 2): Promise<Driver[]> {
  const gl = createContext(version);
  if (!gl) {
    throw new Error(
      `There is no WebGL ${version} here. Enable the browser's graphics acceleration`,
    );
  }
  if ((gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.HIGH_FLOAT)?.precision ?? 0) < 23) {
    throw new Error("This GPU does not compute in 32-bit floats. Use 'cpu'");
  }
  const unmasked = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL;
  const { GlDriver } = await import('./webgl/driver.js');
  return [new GlDriver(gl, version, String(gl.getParameter(unmasked ?? gl.RENDERER)))];
}
