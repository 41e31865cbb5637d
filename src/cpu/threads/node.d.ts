// The library is checked without Node's types, so that no other file can use Node by mistake.

declare module 'node:os' {
  export function availableParallelism(): number;
}

declare module 'node:worker_threads' {
  interface Port {
    on(event: 'message' | 'error', listener: (value: never) => void): void;
    postMessage(value: unknown): void;
  }
  export const parentPort: Port | null;
  export interface Worker extends Port {
    ref(): void;
    unref(): void;
    terminate(): Promise<number>;
  }
  export const Worker: new (source: string, options: { eval: true; execArgv: string[] }) => Worker;
}

declare const SharedArrayBuffer: new (bytes: number) => ArrayBufferLike;

declare class WeakRef<Target extends object> {
  constructor(target: Target);
  deref(): Target | undefined;
}

declare const Atomics: Record<
  'add' | 'sub' | 'store' | 'exchange',
  (words: Int32Array, index: number, value: number) => number
> & {
  load(words: Int32Array, index: number): number;
  notify(words: Int32Array, index: number): number;
  wait(words: Int32Array, index: number, value: number, milliseconds: number): string;
};
