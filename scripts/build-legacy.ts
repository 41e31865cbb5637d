import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { minify, transform } from '@swc/core';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import MagicString from 'magic-string';
import { eagerImports } from './eager-imports.js';
import { licensesOf } from './licenses.js';
import { withShortMembers } from './private-names.js';
import { compactShaders } from './shader-text.js';
import { trimDependencies } from './trim-dependencies.js';
import { withoutClusters } from './unused-members.js';

/** These have much shorter loose forms, which differ only in leaving an iterator open after a `throw`. */
const LOOSE_FORMS = ['transform-for-of', 'transform-template-literals', 'transform-parameters'];
const NOTHING_ELSE = { chrome: '130' };

/** A file that may loop over a user's generator must close it, so its loops are lowered in full first. */
const closingLoops: Plugin = {
  name: 'closing-loops',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes('Iterable<')) return undefined;
      const { code } = await transform(source, {
        jsc: { parser: { syntax: 'typescript' } },
        env: { targets: NOTHING_ELSE, include: ['transform-for-of'] },
      });
      return { contents: code };
    });
  },
};

/** No browser offers tensor cores without a flag. Without these shaders, their known answers fail, and they go unused. */
const withoutTensorCores: Plugin = {
  name: 'without-tensor-cores',
  setup(bundler) {
    bundler.onLoad({ filter: /large-shaders\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^export .*(\/split\/|\/tensor-).*$/gm, ''),
    }));
  },
};

/** GPU.js and valibot call ES2016's `Array.prototype.includes`, and a polyfill would touch a global. */
function withoutIncludes(code: string): string {
  const text = new MagicString(code);
  simple(parse(code, { ecmaVersion: 'latest' }), {
    CallExpression({ callee, start, end }) {
      if (callee.type !== 'MemberExpression' || callee.property.type !== 'Identifier') return;
      if (callee.computed || callee.property.name !== 'includes') return;
      text.update(callee.property.start, callee.property.end, 'indexOf');
      text.prependRight(start, '(').appendLeft(end, ' > -1)');
    },
  });
  return text.toString();
}

/** The minified ES5 bundle: the global `gpuEm` from a script tag, and otherwise a CommonJS module. */
export async function buildLegacy(): Promise<void> {
  const entry = {
    entryPoints: ['src/index.ts'],
    bundle: true,
    metafile: true,
    write: false,
  } satisfies BuildOptions;
  // No target: lowered first, valibot's unused patterns would stay in, and throw in old browsers.
  const { outputFiles, metafile } = await build({
    ...entry,
    globalName: 'library',
    // Otherwise the wrapper of each lazy or CommonJS module holds its path.
    minify: true,
    plugins: [
      trimDependencies,
      closingLoops,
      eagerImports,
      withoutTensorCores,
      compactShaders,
      withoutClusters,
    ],
  });
  const sources = Object.keys(metafile.inputs).filter((file) => file.startsWith('src/'));
  const modern = await withShortMembers(withoutIncludes(outputFiles[0].text), sources);
  const loose = await transform(modern, {
    isModule: false,
    env: { targets: NOTHING_ELSE, include: LOOSE_FORMS, loose: true },
  });
  const es5 = await transform(loose.code, {
    isModule: false,
    jsc: {
      target: 'es5',
      assumptions: { noClassCalls: true, setPublicClassFields: true, noDocumentAll: true },
    },
  });
  // Wrapped after swc, so that its helpers stay private.
  const script = `var gpuEm = (function () { ${es5.code}; return library; })();`;
  const { code } = await minify(script, {
    module: false,
    ecma: 5,
    // Inlined functions are shorter, but longer once gzipped.
    compress: { passes: 2, inline: 0, reduce_funcs: false },
    mangle: true,
    format: { asciiOnly: true, comments: false },
  });

  // Node finds the named exports of a CommonJS module by reading its text.
  const { outputs } = (await build({ ...entry, format: 'esm' })).metafile;
  const names = Object.values(outputs)[0].exports.map((name) => `exports.${name}=`);
  const footer =
    "if (typeof module === 'object' && module && module.exports) module.exports = gpuEm;\n" +
    `0 && (${names.join('')}0);\n`;
  const banner =
    '/*! gpu-em, MIT licence. LICENSES.txt, beside this file, covers all that it holds. */';

  mkdirSync('dist/legacy', { recursive: true });
  writeFileSync('dist/legacy/gpu-em.min.js', [banner, code, footer].join('\n'));
  writeFileSync('dist/legacy/LICENSES.txt', licensesOf(metafile));
  writeFileSync('dist/legacy/package.json', '{ "type": "commonjs" }\n');
}
