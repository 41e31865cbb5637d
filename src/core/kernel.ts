/** What a kernel sees as `this`. Its constants are whole numbers, compiled into the shader. */
export interface Thread<Constant extends string = never> {
  readonly thread: { readonly x: number; readonly y: number; readonly z: number };
  readonly constants: Readonly<Record<Constant, number>>;
}

/** Four neighbouring outputs from one thread, which then shares its reads between them. */
export type Lanes = [number, number, number, number];

/** A kernel as it ships: its source text, which no minifier or transpiler will touch. */
export interface Kernel<Signature = unknown> {
  readonly name: string;
  readonly source: string;
  readonly lanes: 1 | 4;
  /** Never set: it carries the TypeScript function's type to `launch`. */
  readonly signature?: Signature;
}

/** A compute shader in WGSL, but for the declarations of what it is given. */
export interface ShaderSource {
  /** The element type of each array that it reads, by its name in the code. */
  readonly reads: Readonly<Record<string, string>>;
  /** Likewise for those that it writes, and may read too. */
  readonly writes: Readonly<Record<string, string>>;
  /** The fields of `settings`, all f32. Unlike the rest, they may change without a new compile. */
  readonly settings?: readonly string[];
  /** What it enables. */
  readonly directives?: string;
  readonly code: string;
}

/** A tuned shader, made for one shape. Its source is written only if the key is new. */
export interface Shader {
  readonly key: string;
  source(): ShaderSource | Promise<ShaderSource>;
}

/** What tuned shaders may know of the GPU that they are made for. */
export interface AdapterTraits {
  /** A software renderer wants small shaders, and few threads. */
  readonly hardware: boolean;
  /** The most multiply-adds in one submission, which must end before the system's watchdog bites. */
  readonly work: number;
  /** Below this many multiply-adds in a pass, a faster form saves less than it takes to compile. */
  readonly fastFormWork: number;
  /** Whether it multiplies 16×16 matrices of half floats in one step. */
  readonly tensorCores: boolean;
}

/** In fewer columns, exact distances take no longer than a screen and its second look. */
export const LEAST_SCREENED_COLUMNS = 48;
