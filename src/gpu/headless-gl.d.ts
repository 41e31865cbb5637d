declare module 'gl' {
  export default function createContext(
    width: number,
    height: number,
    attributes?: WebGLContextAttributes,
  ): WebGLRenderingContext | null;
}

declare module 'gl/src/javascript/native-gl.js' {
  const native: {
    NativeWebGLRenderingContext: new (
      width: number,
      height: number,
      ...attributes: boolean[]
    ) => WebGLRenderingContext & { destroy(): void };
  };
  export default native;
}
