import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { KMeans, upload } from '../../../src/index.js';
import { flatBlobs, quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';

describe("'cpu'", () => {
  it('fits alike where WebAssembly is missing or refuses to compile', () => {
    const fit = `const values = Float64Array.from({ length: 4000 }, (_, i) => Math.sin(i));
      new (require('gpu-em').KMeans)({ nClusters: 7, backend: 'cpu' })
        .fit(values).then(({ inertia }) => console.log(inertia));`;
    const [tuned, ...plain] = [
      '',
      'delete globalThis.WebAssembly;',
      'WebAssembly.instantiate = async () => { throw new WebAssembly.CompileError(); };',
    ].map((setting) => Number(execFileSync(process.execPath, ['--eval', setting + fit])));
    expectClose(plain, [tuned, tuned], 1e-12);
  });

  it('keeps no bounds from one fit of an upload that mislead another', async () => {
    const { data } = flatBlobs({ rows: 20_000, columns: 5, groups: 6, gap: 1 });
    const fit = async (rows, [nClusters, randomState]) => {
      const model = new KMeans({ nClusters, randomState, backend: 'cpu' });
      return JSON.stringify(await model.fit(rows, quiet));
    };
    const settings = [
      [6, 0],
      [6, 1],
      [3, 0],
    ];
    const alone = await Promise.all(settings.map((one) => fit(data, one)));
    const shared = await upload(data, { backend: 'cpu' });
    expect(await Promise.all(settings.map((one) => fit(shared, one)))).to.deep.equal(alone);
    for (const [i, one] of settings.entries()) expect(await fit(shared, one)).to.equal(alone[i]);
    shared.dispose();
  });
});
