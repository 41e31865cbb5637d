// A script tag loads the whole bundle at once, so there an `import()` only wraps each module that it reaches.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

const LAZY_IMPORT = /(?<!typeof )import\(('\.[^']+')\)/g;

/** GPU.js and ml-matrix still run only once they are needed. */
const STAYS_LAZY = /driver|ml-matrix/;

/** Turns each `import()` of our own modules into a static one. */
export const eagerImports: Plugin = {
  name: 'eager-imports',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const heads: string[] = [];
      const source = readFileSync(path, 'utf8');
      const body = source.replace(LAZY_IMPORT, (call, module: string) => {
        if (STAYS_LAZY.test(module)) return call;
        const name = `eager${heads.length}`;
        heads.push(`import * as ${name} from ${module};\n`);
        return `Promise.resolve(${name})`;
      });
      return heads.length > 0 ? { contents: heads.join('') + body, loader: 'ts' } : undefined;
    });
  },
};
