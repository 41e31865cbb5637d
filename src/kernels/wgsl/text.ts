import { range } from '../../core/arrays.js';
import type { Shader, ShaderSource } from '../../core/kernel.js';

/** The lines for 0, 1, …, `count` − 1. Written out, their variables stay in registers. */
export function each(count: number, line: (index: number) => string): string {
  return range(count).map(line).join('\n');
}

/** Makes shaders from a plan, which must be plain data, since it is also their key. */
export function shaderOf<Plan>(
  name: string,
  write: (plan: Plan) => ShaderSource | Promise<ShaderSource>,
): (plan: Plan) => Shader {
  return (plan) => ({ key: name + JSON.stringify(plan), source: () => write(plan) });
}

/** How an entry point begins. */
export function main(threads: number): string {
  return `@compute @workgroup_size(${threads})
    fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u)`;
}

/** Defines `workgroupSum`, which gives every thread the sum of all threads' values, always in one order. */
export function workgroupSum(threads: number, join = 'a + b'): string {
  return `
    var<workgroup> summands: array<vec4f, ${threads}>;
    fn workgroupSum(thread: u32, value: vec4f) -> vec4f {
      summands[thread] = value;
      for (var half = ${threads / 2}u; half > 0; half /= 2) {
        workgroupBarrier();
        if (thread < half) {
          let a = summands[thread];
          let b = summands[thread + half];
          summands[thread] = ${join};
        }
      }
      workgroupBarrier();
      return summands[0];
    }`;
}

/** What a thread does to bring its part of a product's operands in, as WGSL. */
export interface Staging {
  readonly declare: string;
  /** Reads from memory into registers. */
  readonly fetch: string;
  /** Writes from those into shared memory. */
  readonly store: string;
}

/**
 * Like `dealt`, for fetching into registers. Spare threads fetch too, since after a branch a compiler
 * copies the values, and so waits for the memory.
 */
export function fetched(total: number, threads: number, body: (turn: number) => string): string {
  return each(Math.ceil(total / threads), (i) => {
    const item = `thread + ${i * threads}`;
    return `{ let item = ${(i + 1) * threads <= total ? item : `min(${item}, ${total - 1})`}; ${body(i)} }`;
  });
}

/** Deals `total` items out to the threads. In its turn number i, a thread's own is `item`. */
export function dealt(total: number, threads: number, body: (turn: number) => string): string {
  return each(Math.ceil(total / threads), (i) => {
    const isInside = (i + 1) * threads <= total ? 'true' : `item < ${total}`;
    return `{ let item = thread + ${i * threads}; if (${isInside}) { ${body(i)} } }`;
  });
}
