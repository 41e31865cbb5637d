// Builds dist/: the library for Node, for bundlers and for a script tag, and its types.
import './build-kernels.js';
import './build-worker.js';
import { rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { buildLegacy } from './build-legacy.js';
import { buildModules } from './build-modules.js';
import { buildTypes } from './build-types.js';

rmSync('dist', { recursive: true, force: true });

// `import` and `require` share one copy in Node, so that they share devices and error classes.
buildSync({
  entryPoints: ['src/index.ts'],
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  outfile: 'dist/node.cjs',
  logLevel: 'warning',
});
writeFileSync('dist/node.js', "export * from './node.cjs';\n");

await Promise.all([buildModules(), buildLegacy()]);
buildTypes();
