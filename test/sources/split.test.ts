import { expect } from 'chai';
import { cpuBackend } from '../../src/backends/host-backend.js';
import { Task } from '../../src/core/task.js';
import { FuzzyCMeans, KMeans, MeanShift, upload, WordAligner } from '../../src/index.js';
import { MemoryRows } from '../../src/sources/memory-rows.js';
import { using } from '../../src/sources/rows.js';
import { onEach } from '../support/backends.js';
import { quiet } from '../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../support/expect.js';
import { everyFit, expectSameFit, type Fit, sortedBlobs } from '../support/sources.js';
import { problem } from '../support/tile.js';

const { data, centers } = sortedBlobs(603);

onEach(
  'rows split between the CPU and a GPU',
  (gpu) => {
    const backend = [gpu, 'cpu'];
    const name = `${gpu.name}+cpu`;
    afterEach(() => expect(gpu.gpu.pool.heldFloats).to.equal(0));

    const given = { nClusters: 3, centersInit: centers, maxIter: 2, tol: 0 };
    const FITS: Fit[] = [
      ...everyFit(centers),
      ['manhattan c-means', FuzzyCMeans, { ...given, metric: 'manhattan' }],
      ['mean shift', MeanShift, { bandwidth: 1.5, maxIter: 20, tol: 0 }],
      ['mean shift from one seed', MeanShift, { bandwidth: 1.5, seeds: [centers[0]] }],
    ];
    for (const [title, Model, options] of FITS) {
      it(`give one device's result for ${title}`, async () => {
        const model = await new Model({ ...options, backend }).fit(data, quiet);
        expectSameFit(
          model,
          await new Model({ ...options, backend: 'cpu' }).fit(data, quiet),
          1e-4,
        );
        expect(model.backend).to.equal(name);
      });
    }

    it('are predicted in their order, after load, from an upload and from a stream', async () => {
      const model = await new KMeans(given).fit(data);
      const loaded = KMeans.load(JSON.stringify(model), { backend });
      const uploaded = await upload(data, { backend });
      for (const rows of [data, uploaded, () => [data]]) {
        expect(await loaded.predict(rows)).to.deep.equal(model.labels);
      }
      expect(await loaded.predict([centers[2]])).to.deep.equal(Int32Array.of(2));
      expect(uploaded.backend).to.equal(name);
      const elsewhere = new KMeans({ ...given, backend: gpu }).fit(uploaded);
      await expectRejection(elsewhere, 'InputError', /uploaded to/);
      uploaded.dispose();
    });

    it("fit where one device's rows have no weight", async () => {
      const sampleWeight = Array.from({ length: 603 }, (_, i) => Number(i > 350));
      const fit = (choice) =>
        new FuzzyCMeans({ ...given, backend: choice }).fit(data, { sampleWeight });
      expectSameFit(await fit(backend), await fit('cpu'), 1e-4);
    });
  },
  ['headlessgl', 'webgpu'],
);

describe('a list of back ends', () => {
  /** A device whose passes give its number of rows, once `wait` has ended. */
  const deviceThat = (wait) => ({
    ...cpuBackend,
    load: async ({ weights }) => ({
      run: async (...[, , , visit]) => visit({ rows: [await wait(weights.length)] }, 0),
      release() {},
    }),
  });
  const sumOn = async (devices) =>
    using(MemoryRows.load((await problem([9, 1, 1])).table, {}, devices, new Task()), (rows) =>
      rows.sum({}),
    );

  it('runs them at the same time', async () => {
    const seen = [];
    const device = deviceThat(async (rows) => {
      seen.push(rows);
      await new Promise((resolve) => setImmediate(resolve));
      return seen.length * rows;
    });
    expectClose((await sumOn([device, device])).rows, [2 * 9], 0);
    expect(seen).to.deep.equal([5, 4]);
  });

  it('lets the others finish before a failure frees their rows', async () => {
    const thrown = new Error('lost');
    let finished = false;
    const slow = deviceThat(async () => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      finished = true;
    });
    expect(await rejection(sumOn([deviceThat(() => Promise.reject(thrown)), slow]))).to.equal(
      thrown,
    );
    expect(finished).to.equal(true);
  });

  it('is refused if it is empty, vague or missing a device, and by the aligner', async () => {
    expectInputError(() => new KMeans({ backend: [] }), /list of those/);
    expectInputError(() => new KMeans({ backend: ['cpu', 'auto'] }), /without 'auto'/);
    expectInputError(() => new WordAligner({ backend: ['cpu', 'cpu'] }), /runs on one device/);
    const fit = new KMeans({ backend: ['cpu', 'webgl2'] }).fit(data);
    await expectRejection(fit, 'BackendError', /webgl2/);
  });
});
