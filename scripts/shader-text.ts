// Minifiers leave strings alone, so the script tag's shaders are shortened here.
import { readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { type Plugin, transform } from 'esbuild';
import MagicString from 'magic-string';

/** Line breaks stay, since some things end at one. */
const compact = (shader: string): string => shader.replace(/\n(\s|\/\/.*\n)+/g, '\n');

/** Each of these is always a token by itself. */
const LONE = /[()[\]{},;:]/;
const WORD = /[\w.@]/;

/** Whether two characters may touch. An empty one stands for a placeholder, which may hold anything. */
function mayTouch(left: string, right: string): boolean {
  if (LONE.test(left + right)) return true;
  if (left === '' || right === '') return /[=*+]/.test(left) || right === '+';
  return WORD.test(left) !== WORD.test(right);
}

/** A piece of a template of WGSL, without its comments and the spaces that part no tokens. */
export function compactWgsl(piece: string): string {
  const code = piece.replace(/\/\/.*\n/g, '\n');
  if (code.includes('//'))
    throw new Error(`A comment in WGSL may not hold a placeholder: ${piece}`);
  return code.replace(/\s+/g, (space, at: number) =>
    mayTouch(code.charAt(at - 1), code.charAt(at + space.length)) ? '' : ' ',
  );
}

/** Shortens each template of WGSL. */
export const compactShaders: Plugin = {
  name: 'compact-shaders',
  setup(bundler) {
    bundler.onLoad({ filter: /kernels.wgsl./ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: 'ts' });
      const text = new MagicString(code);
      simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
        TemplateElement({ start, end, value }) {
          if (start < end) text.update(start, end, compactWgsl(value.raw));
        },
      });
      return { contents: text.toString() };
    });
  },
};

const GLSL_FUNCTION = /^\w+ (\w+)\(.*\) \{\n(?:(?: .*)?\n)*?\}\n/gm;
const callsIn = (code: string): string[] => code.match(/\w+(?=\()/g) ?? [];

/** GPU.js's template of a fragment shader, without the helpers that none of `shaders` reaches. */
export function withoutUncalled(template: string, shaders: string[]): string {
  const helpers = [...template.matchAll(GLSL_FUNCTION)];
  const isHelper = (name: string): boolean =>
    name !== 'main' && helpers.some((helper) => helper[1] === name);
  const outsideHelpers = (shader: string): string =>
    shader.replace(GLSL_FUNCTION, (whole, name: string) => (isHelper(name) ? '' : whole));
  const called = new Set(shaders.flatMap((shader) => callsIn(outsideHelpers(shader))));
  // A set's loop also visits what is added meanwhile.
  for (const name of called) {
    const overloads = helpers.filter((helper) => helper[1] === name);
    for (const callee of callsIn(overloads.join())) called.add(callee);
  }
  return compact(
    template.replace(GLSL_FUNCTION, (whole, name: string) => (called.has(name) ? whole : '')),
  );
}
