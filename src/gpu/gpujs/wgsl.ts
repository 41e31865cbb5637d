/** Rearranges the shaders that GPU.js writes. Each output is still computed by the same operations. */

import { range } from '../../core/arrays.js';
import type { Block } from '../../core/kernel.js';

/** With this many turns of a loop side by side, their reads wait for memory together. */
const UNROLLED_TURNS = 4;

/** GPU.js's preamble, and the kernel's own statements. */
const MAIN = /^([^]*let data_index .*\n)([^]*)$/;
const PLAIN_LOOP = /for \(var (\w+) : i32 = 0;\(\1<(\d+)\);\1\+\+\)\{([^{}]*)\}/g;
const PIECE = /\s*(for \(.*?\{|[^;{}]*[;{}])/g;
const CONTROL = /[{}]$|^(break|return);/;
const DECLARATION = /(?:^|[^(])(?:var|let) (\w+)/g;

/** Four separate stores would each fill a quarter of the memory that they touch. */
export function withVectorStore(shader: string): string {
  return shader
    .replace('result : array<f32>', 'result : array<vec4<f32>>')
    .replace(/(result\[data_index \* 4.*\n){4}/, 'result[data_index] = kernelResultVec;\n');
}

function unrolled(body: string): string {
  return body.replace(PLAIN_LOOP, (loop, counter: string, bound: string, inside: string) => {
    const turns = Number(bound) / UNROLLED_TURNS;
    if (!Number.isInteger(turns)) return loop;
    const copies = range(UNROLLED_TURNS).map(
      (i) => `{ let ${counter} = ${UNROLLED_TURNS} * turn + ${i}; ${inside} }`,
    );
    return `for (var turn = 0; turn < ${turns}; turn++) { ${copies.join('\n')} }`;
  });
}

/** A statement as the block's thread (x, y) runs it, with variables of its own. */
function asThread(statement: string, variables: RegExp, x: number, y: number): string {
  const own = statement
    .replace(variables, `$1_${x}_${y}`)
    .replace(/threadGid/g, `(gid + vec3u(${x}, ${y}, 0))`)
    .replace('data_index', `data_index + ${x} + ${y} * i32(params.outputX)`);
  // A block may hang over the output's edge, where WebGPU makes reading harmless, but not writing.
  const inside = `gid.x + ${x} < params.outputX && gid.y + ${y} < params.outputY`;
  return /^result/.test(own) ? `if (${inside}) { ${own} }` : own;
}

/** Each statement once for every thread of the block, inside loops that they share. */
function interleaved(body: string, block: Block): string {
  const names = (body.match(DECLARATION) ?? []).map((text) => text.split(' ').pop());
  const variables = new RegExp(`\\b(${names.join('|')})\\b`, 'g');
  return body.replace(PIECE, (_, piece: string) => {
    if (CONTROL.test(piece)) return `${piece}\n`;
    const copies = range(block.x * block.y).map((i) =>
      asThread(piece, variables, i % block.x, Math.floor(i / block.x)),
    );
    return `${copies.join(' ')}\n`;
  });
}

/** One thread does the work of a block of them, so that what they all read is read once. */
export function inBlocks(shader: string, block: Block): string {
  const first = `let gid = thread * vec3u(${block.x}, ${block.y}, 1);`;
  const [, head, body] = MAIN.exec(shader) as RegExpExecArray;
  const entry = head.replace('gid : vec3<u32>) {', `thread : vec3<u32>) { ${first}`);
  return entry + unrolled(interleaved(body, block));
}
