import { writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const FOR_NODE: BuildOptions = {
  bundle: true,
  packages: 'external',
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

async function publicNames(): Promise<string[]> {
  const options = { entryPoints: ['src/index.ts'], format: 'esm', write: false } as BuildOptions;
  const { metafile } = await build({ ...FOR_NODE, ...options, metafile: true });
  return Object.values(metafile.outputs)[0].exports;
}

async function buildEntry(name: string, source: BuildOptions): Promise<void> {
  await build({ ...FOR_NODE, ...source, outfile: `dist/${name}.cjs`, plugins: [sharedLibrary] });
  writeFileSync(`dist/${name}.js`, `export * from './${name}.cjs';\n`);
}

/** Both entries, under `import` and `require`, share one copy of the library: its devices and its classes. */
export async function buildForNode(): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: ['src/node/library.ts'],
    outfile: 'dist/library.cjs',
    // The names stay, and the lines stay short, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  });
  const contents = `export { ${(await publicNames()).join(', ')} } from './library.js';`;
  await buildEntry('node', { stdin: { contents } });
  await buildEntry('cluster', { entryPoints: ['src/node/cluster/index.ts'] });
}
