import { readFileSync } from 'node:fs';
import type { BuildOptions } from 'esbuild';

type Packages = Record<string, string>;

export const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as {
  imports: Record<string, { default: string }>;
  dependencies: Packages;
  optionalDependencies: Packages;
  peerDependencies: Packages;
};

/**
 * What users install beside the package. The build bundles any other: those of which it needs little,
 * such as GPU.js, ECharts and the decoders of Arrow, Parquet and NumPy's files.
 */
export const INSTALLED: string[] = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});

/** For a file that holds GPU.js. The names stay, and the lines stay short, for stack traces. */
export const GPU_JS_OUTPUT = {
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  banner: {
    js: '/*! Holds parts of GPU.js and Acorn, both MIT. See dist/LICENSES.txt in the package gpu-em. */',
  },
} satisfies BuildOptions;
