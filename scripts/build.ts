// Builds dist/: the library for Node, the library for bundlers, and their types.
import './build-kernels.js';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, buildSync } from 'esbuild';

const library: BuildOptions = {
  entryPoints: ['src/index.ts'],
  bundle: true,
  packages: 'external',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/types', { recursive: true });

// `import` and `require` share one copy in Node, so that they share devices and error classes.
buildSync({ ...library, platform: 'node', target: 'node20', outfile: 'dist/node.cjs' });
writeFileSync('dist/node.js', "export * from './node.cjs';\n");

buildSync({ ...library, format: 'esm', target: 'es2017', outfile: 'dist/browser.js' });

const declarations = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly'];
execFileSync(
  process.execPath,
  [
    'node_modules/typescript/bin/tsc',
    ...declarations,
    '--rootDir',
    'src',
    '--outDir',
    'dist/types',
  ],
  { stdio: 'inherit' },
);
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/index.d.ts', "export * from './types/index.js';\n");
