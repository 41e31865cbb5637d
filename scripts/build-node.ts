import { writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { GPU_JS_OUTPUT, INSTALLED } from './dependencies.js';
import { licensesOf } from './licenses.js';

const FOR_NODE: BuildOptions = {
  bundle: true,
  external: INSTALLED,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

const sharedLibrary: Plugin = {
  name: 'shared-library',
  setup(bundler) {
    bundler.onResolve({ filter: /\/library\.js$/ }, () => ({
      path: './library.cjs',
      external: true,
    }));
  },
};

/** An app that esbuild bundles as an ES module has no `require`. Before 20.16, Node has nothing else. */
const builtInsWithoutRequire: Plugin = {
  name: 'built-ins-without-require',
  setup(bundler) {
    const namespace = 'built-in';
    bundler.onResolve({ filter: /^node:/ }, (found) => ({
      path: found.path,
      ...(found.namespace === namespace ? { external: true } : { namespace }),
    }));
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule?.('${path}') ?? require('${path}');`,
    }));
  },
};

async function publicNames(): Promise<string[]> {
  const options = { entryPoints: ['src/index.ts'], format: 'esm', write: false } as BuildOptions;
  const { metafile } = await build({ ...FOR_NODE, ...options, metafile: true });
  return Object.values(metafile.outputs)[0].exports;
}

async function buildEntry(name: string, source: BuildOptions): Promise<void> {
  const plugins = [sharedLibrary, builtInsWithoutRequire];
  await build({ ...FOR_NODE, ...source, outfile: `dist/${name}.cjs`, plugins });
  writeFileSync(`dist/${name}.js`, `export * from './${name}.cjs';\n`);
}

/** A fit on the CPU never needs GPU.js, so its parts go in a file that loads on demand. */
const gpuJsApart: Plugin = {
  name: 'gpujs-apart',
  setup(bundler) {
    const parts = new Set<string>();
    bundler.onResolve({ filter: /^gpu\.js\// }, ({ path }) => {
      parts.add(`...require('${path}')`);
      return { path: './gpujs.cjs', external: true };
    });
    bundler.onEnd(async () => {
      const contents = `module.exports = { ${[...parts].sort().join()} };`;
      const { metafile } = await build({
        ...FOR_NODE,
        ...GPU_JS_OUTPUT,
        stdin: { contents, resolveDir: '.' },
        outfile: 'dist/gpujs.cjs',
        metafile: true,
      });
      writeFileSync('dist/LICENSES.txt', licensesOf(metafile));
    });
  },
};

/** Both entries, under `import` and `require`, share one copy of the library: its devices and its classes. */
export async function buildForNode(): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: ['src/node/library.ts'],
    outfile: 'dist/library.cjs',
    // The names stay for stack traces, and the comments in `import()` for bundlers.
    minifySyntax: true,
    plugins: [gpuJsApart, builtInsWithoutRequire],
  });
  const contents = `export { ${(await publicNames()).join(', ')} } from './library.js';`;
  await buildEntry('node', { stdin: { contents } });
  await buildEntry('cluster', { entryPoints: ['src/node/cluster/index.ts'] });
}
