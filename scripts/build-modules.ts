import { readFileSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const { imports } = JSON.parse(readFileSync('package.json', 'utf8')) as {
  imports: Record<string, { default: string }>;
};

/** Leaves every import as an import, and gives those of package.json paths that any bundler can follow. */
const keepImports: Plugin = {
  name: 'keep-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path, importer }) => {
      if (kind === 'entry-point') return undefined;
      if (!path.startsWith('#')) return { path, external: true };
      const file = relative(dirname(importer), imports[path].default.replace(/ts$/, 'js'));
      return { path: file.replaceAll(sep, '/').replace(/^(?!\.)/, './'), external: true };
    });
  },
};

/** One ES module for each source file, so that a bundler drops whole files that an app leaves unused. */
export async function buildModules(): Promise<void> {
  const common: BuildOptions = { bundle: true, format: 'esm', logLevel: 'warning' };
  const { metafile } = await build({
    ...common,
    entryPoints: ['src/index.ts'],
    packages: 'external',
    metafile: true,
    write: false,
  });
  await build({
    ...common,
    entryPoints: Object.keys(metafile.inputs),
    // No lower: webpack 5.114's minifier turns what `??=` would become into a syntax error.
    target: 'es2020',
    outbase: 'src',
    outdir: 'dist/browser',
    plugins: [keepImports],
  });
}
