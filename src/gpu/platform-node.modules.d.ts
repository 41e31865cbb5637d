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

// The library is checked without Node's types, so that no other file can use Node by mistake.
declare module 'node:fs' {
  export function existsSync(path: string): boolean;
  export function readdirSync(path: string): string[];
}

declare module 'node:os' {
  export function homedir(): string;
  export function totalmem(): number;
}

declare module 'node:process' {
  export const env: Record<string, string | undefined>;
  export const platform: string;
  export const versions: Record<string, string | undefined>;
  export function constrainedMemory(): number | undefined;
}
