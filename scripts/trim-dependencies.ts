// A script tag loads the whole bundle, so it leaves out the parts of dependencies that nothing here reaches.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import type { Plugin } from 'esbuild';
import MagicString from 'magic-string';

/** GPU.js's kernel recorder, which would also define `window.glWiretap`, and unused kinds of argument. */
const UNUSED_BY_KERNELS =
  /gpu\.js.src.*(gl-wiretap|kernel-string|html-image|html-image-array|html-video|-input|array[123]d-i|value.array[234])\.js$/;

const UNICODE_TABLE =
  /^(astralIdentifier|nonASCIIidentifier\w*Chars$|scriptValuesAdded|unicodeGeneral|ecma\d+(Binary|Script))/;

/** What kernels never hold, as acorn names the methods that read it. */
const UNUSED_SYNTAX =
  'Class|Import|Export|Module|Try|Catch|Throw|Switch|With|Debugger|ForIn|Arrow|Yield|Await|New|' +
  'Obj|Property|Getter|Method|Private|Rest|Spread|Template|Tmpl|Regexp|RegExp|Escaped|CodePoint|Hex';
const UNUSED_METHOD = new RegExp(
  String.raw`^(RegExpValidationState\.prototype\.|pp\S*\.(regexp_|(parse|read|tryRead|validate)\w*(${UNUSED_SYNTAX})))\w* = `,
);

/** GPU.js parses only our kernels, which are ASCII and use a small part of the language. */
export function forKernelsOnly(acorn: string): string {
  const text = new MagicString(acorn);
  simple(parse(acorn, { ecmaVersion: 'latest' }), {
    VariableDeclarator({ id, init }) {
      if (init && id.type === 'Identifier' && UNICODE_TABLE.test(id.name))
        text.update(init.start, init.end, '""');
    },
    ExpressionStatement({ start, end }) {
      if (UNUSED_METHOD.test(acorn.slice(start, end))) text.remove(start, end);
    },
  });
  return text.toString();
}

export const trimDependencies: Plugin = {
  name: 'trim-dependencies',
  setup(bundler) {
    bundler.onLoad({ filter: UNUSED_BY_KERNELS }, () => ({ contents: '' }));
    bundler.onLoad({ filter: /acorn.dist.acorn\.js$/ }, ({ path }) => ({
      contents: forKernelsOnly(readFileSync(path, 'utf8')),
    }));
    // Only from its ES modules can the decompositions be dropped.
    bundler.onResolve({ filter: /^ml-matrix$/ }, () => ({
      path: resolve('node_modules/ml-matrix/src/index.js'),
    }));
  },
};
