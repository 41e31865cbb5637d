// GPU.js's kernel classes, imported one by one. Its index would also load the CPU and WebAssembly
// compilers and `gl`, fall back to them without being asked, and overwrite `window.GPU`.
// These declare the fields that the drivers use, so package.json pins its exact version.
// The build bundles what they reach, so users do not install GPU.js.

declare module 'gpu.js/src/backend/web-gpu/kernel.js' {
  export class WebGPUKernel {
    constructor(source: string, settings: object);
    computePipeline: Promise<GPUComputePipeline>;
    bindGroupLayout: GPUBindGroupLayout;
    /** Where each argument's dimensions or value lie in the shader's uniforms. */
    paramsLayout: {
      arrayArgs: { index: number; dimsOffset: number }[];
      scalarArgs: { index: number; offset: number }[];
    };
    assembleWGSL(): string;
    build(...args: unknown[]): Promise<void>;
    destroy(): void;
  }
}

declare module 'gpu.js/src/backend/web-gpu/context.js' {
  export const WebGPUContext: { acquire: () => Promise<object> };
}

declare module 'gpu.js/src/backend/web-gl/kernel.js' {
  export class WebGLKernel {
    constructor(source: string, settings: object);
    threadDim: number[];
    texSize: number[];
    maxTexSize: number[];
    framebuffer: WebGLFramebuffer;
    getFragmentShader(args: unknown): string;
    build(...args: unknown[]): void;
    run(...args: unknown[]): void;
    destroy(forgetCanvas: boolean): void;
  }
}

declare module 'gpu.js/src/backend/web-gl2/kernel.js' {
  export { WebGLKernel as WebGL2Kernel } from 'gpu.js/src/backend/web-gl/kernel.js';
}
