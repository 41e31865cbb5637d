import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import { expect } from 'chai';
import { forKernelsOnly } from '../../scripts/trim-dependencies.js';
import { oneLaneAThread } from '../../src/gpu/gpujs/byte-textures.js';

describe("the script tag's trimmed parser", () => {
  it('reads every kernel as the whole one does', async () => {
    const require = createRequire(createRequire(import.meta.url).resolve('gpu.js'));
    const code = forKernelsOnly(readFileSync(require.resolve('acorn'), 'utf8'));
    const trimmed = {};
    runInThisContext(`(exports, module) => { ${code} }`)(trimmed, {});
    const treeOf = (parser, source) =>
      JSON.stringify(parser.parse(`const kernel = ${source};`, { ecmaVersion: 2020 }));
    expect(() => treeOf(trimmed, 'class {}')).to.throw(TypeError);
    for (const folder of readdirSync('src/kernels/portable')) {
      const kernels = await import(`../../src/kernels/portable/${folder}/compiled.js`);
      for (const { source, lanes } of Object.values(kernels)) {
        for (const form of lanes === 4 ? [source, oneLaneAThread(source)] : [source]) {
          expect(treeOf(trimmed, form)).to.equal(treeOf(require('acorn'), form));
        }
      }
    }
  });
});
