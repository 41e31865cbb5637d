import { expect } from 'chai';
import { fastestBackend } from '../../src/backends/choice.js';
import { backends, GaussianMixture, KMeans } from '../../src/index.js';
import { expectRejection } from '../support/expect.js';

const rows = [0, 1, 10, 11];

describe('choosing a back end', () => {
  it('lists every back end, and says why one is missing', async () => {
    const list = await backends();
    const names = [...new Set(list.map(({ name }) => name))];
    expect(names).to.deep.equal(['webgpu', 'webgl2', 'webgl', 'headlessgl', 'cpu', 'reference']);
    expect(list.find(({ name }) => name === 'webgl').reason).to.match(/browsers/);
  });

  it('runs on each available entry of the list', async () => {
    for (const backend of (await backends()).filter(({ available }) => available)) {
      expect((await new KMeans({ nClusters: 2, backend }).fit(rows)).backend).to.equal(
        backend.name,
      );
    }
  });

  it('never substitutes for a back end that was named', async () => {
    await expectRejection(
      new KMeans({ nClusters: 2, backend: 'webgl2' }).fit(rows),
      'BackendError',
      /webgl2/,
    );
    const gone = { name: 'cpu', device: 'another' };
    await expectRejection(
      new KMeans({ nClusters: 2, backend: gone }).fit(rows),
      'BackendError',
      /backends\(\)/,
    );
  });

  it('keeps a small job on the CPU, and a large one off software renderers', async () => {
    const hardware = (await backends()).find((entry) => entry.hardware);
    expect((await new KMeans({ nClusters: 2 }).fit(rows)).backend).to.equal('cpu');
    expect((await fastestBackend({ work: 1e12 })).name).to.equal(hardware?.name ?? 'cpu');
  });

  it('keeps rows that float32 cannot tell apart on the CPU', async () => {
    const model = new GaussianMixture({ nComponents: 3, pipeline: 'staged' });
    expect((await model.fit([0, 1, 2, 10, 11, 12, 1e37], { onWarning() {} })).backend).to.equal(
      'cpu',
    );
  });

  it('takes any GPU for the staged pipeline', async () => {
    const hasGpu = (await backends()).some(
      ({ name, available }) => available && /gl|gpu/.test(name),
    );
    const model = await new GaussianMixture({ pipeline: 'staged' }).fit(rows);
    expect(model.backend !== 'cpu').to.equal(hasGpu);
  });
});
