// GPU.js's kernel classes, imported one by one. Its index would also load the CPU and WebAssembly
// compilers and `gl`, fall back to them without being asked, and overwrite `window.GPU`.
// These declare the fields that the drivers use, so package.json pins its exact version.

declare module 'gpu.js/src/backend/web-gpu/kernel.js' {
  export class WebGPUKernel {
    constructor(source: string, settings: object);
    output: number[];
    outputBuffer: GPUBuffer | null;
    bindGroupDirty: boolean;
    workgroupSize: number[];
    assembleWGSL(): string;
    build(...args: unknown[]): Promise<void>;
    run(...args: unknown[]): unknown;
    destroy(): void;
  }
}

declare module 'gpu.js/src/backend/web-gpu/context.js' {
  export const WebGPUContext: { acquire: () => Promise<object> };
}

declare module 'gpu.js/src/backend/web-gpu/buffer-result.js' {
  export const WebGPUBufferResult: new (settings: {
    buffer: GPUBuffer;
    output: number[];
    context: object;
  }) => object;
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
