import { dirname, relative, sep } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { GPU_JS_OUTPUT, manifest } from './dependencies.js';
import { withoutClusters } from './unused-members.js';

const isGpuJs = (path: string): boolean => /(^|node_modules.)gpu\.js[\\/]/.test(path);

/** Leaves all imports but GPU.js's, and gives those of package.json paths that any bundler can follow. */
const keepImports: Plugin = {
  name: 'keep-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path, importer }) => {
      if (kind === 'entry-point' || isGpuJs(path) || isGpuJs(importer)) return undefined;
      if (!path.startsWith('#')) return { path, external: true };
      const file = relative(dirname(importer), manifest.imports[path].default.replace(/ts$/, 'js'));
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
  const modules: BuildOptions = {
    ...common,
    // No lower: webpack 5.114's minifier turns what `??=` would become into a syntax error.
    target: 'es2020',
    outbase: 'src',
    outdir: 'dist/browser',
    plugins: [keepImports, withoutClusters],
  };
  const files = Object.keys(metafile.inputs);
  const seam = files.filter((file) =>
    metafile.inputs[file].imports.some(({ path }) => isGpuJs(path)),
  );
  await build({ ...modules, entryPoints: files.filter((file) => !seam.includes(file)) });
  // What WebGL and WebGPU both use of GPU.js goes in a file that they share.
  await build({
    ...modules,
    ...GPU_JS_OUTPUT,
    entryPoints: seam,
    splitting: true,
    chunkNames: 'gpu/gpujs/shared-[hash]',
  });
}
