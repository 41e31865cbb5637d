import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { INSTALLED } from './dependencies.js';
import { licensesOf } from './licenses.js';

/** The package's own entries, which the command imports by name so that there is one copy of each. */
const ENTRIES = new Map([
  [resolve('src/index.js'), 'gpu-em'],
  [resolve('src/node/cluster/index.js'), 'gpu-em/cluster'],
]);

const keepEntries: Plugin = {
  name: 'keep-entries',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const name = ENTRIES.get(resolve(resolveDir, path));
      return name ? { path: name, external: true } : undefined;
    });
  },
};

/** The `gpu-em` command. What it imports lazily becomes a file of its own. */
export async function buildCommand(): Promise<void> {
  const { metafile } = await build({
    entryPoints: { 'gpu-em': 'src/node/cli/main.ts' },
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    define: { 'process.env.NODE_ENV': '"production"' },
    legalComments: 'none',
    external: INSTALLED,
    plugins: [keepEntries],
    metafile: true,
    logLevel: 'warning',
  });
  // ECharts holds some code of D3.
  const d3 = readFileSync('node_modules/echarts/licenses/LICENSE-d3', 'utf8');
  writeFileSync('dist/cli/LICENSES.txt', `${licensesOf(metafile)}\n${d3}`);
}
