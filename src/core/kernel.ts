/** What a kernel sees as `this`. Its constants are whole numbers, compiled into the shader. */
export interface Thread<Constant extends string = never> {
  readonly thread: { readonly x: number; readonly y: number; readonly z: number };
  readonly constants: Readonly<Record<Constant, number>>;
}

/** Four neighbouring outputs from one thread, which then shares its reads between them. */
export type Lanes = [number, number, number, number];

/**
 * Neighbouring threads that read much the same, and that a large launch on WebGPU therefore merges
 * into one. Their kernel may branch on its constants and loop counters alone.
 */
export interface Block {
  readonly x: number;
  readonly y: number;
}

/** A kernel as it ships: its source text, which no minifier or transpiler will touch. */
export interface Kernel<Signature = unknown> {
  readonly name: string;
  readonly source: string;
  readonly lanes: 1 | 4;
  readonly block?: Block;
  /** Never set: it carries the TypeScript function's type to `launch`. */
  readonly signature?: Signature;
}
