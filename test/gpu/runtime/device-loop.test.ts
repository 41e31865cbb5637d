import { expect } from 'chai';
import { GpuBackend } from '../../../src/backends/gpu-backend.js';
import { Device } from '../../../src/gpu/runtime/device.js';
import { GaussianMixture, KMeans, upload } from '../../../src/index.js';
import { launchedDuring, onEach } from '../../support/backends.js';
import { blobs, mixtureStart, quiet } from '../../support/data.js';
import { expectClose, rejection } from '../../support/expect.js';

const { data, centers } = blobs({ rows: 600, columns: 3, groups: 3, gap: 1.5 });
const mixture = (options) => new GaussianMixture({ ...mixtureStart(centers, 'diag'), ...options });

onEach(
  'iterations on the device',
  (backend) => {
    it('share their read-backs', async () => {
      const rows = await upload(data, { backend });
      const { driver } = backend.gpu;
      const { execute } = Object.getPrototypeOf(driver);
      let readBacks = 0;
      driver.execute = (steps, tensors, repeats) => {
        readBacks += Math.sign(tensors.length);
        return execute.call(driver, steps, tensors, repeats);
      };
      // A clock that stands still makes the batches the same on any machine.
      const { now } = Date;
      Date.now = () => 0;
      try {
        await mixture({ maxIter: 40, tol: 0 }).fit(rows, quiet);
      } finally {
        Date.now = now;
        delete driver.execute;
        rows.dispose();
      }
      expect(readBacks).to.be.within(1, 8);
    });

    it('are each reported, and stop where the CPU stops', async () => {
      const history = async (where) => {
        const seen = [];
        const onProgress = async ({ iteration, objective, parameters }) =>
          seen.push([iteration, objective, (await parameters()).means]);
        await mixture({ backend: where, tol: 1e-3 }).fit(data, { onProgress });
        return seen;
      };
      const exact = await history('cpu');
      expect(exact.length).to.be.above(3);
      expectClose(await history(backend), exact, 1e-4);
    });

    it('give the same bits again', async () => {
      const fit = async () =>
        (await mixture({ backend, maxIter: 12, tol: 0 }).fit(data, quiet)).toJSON();
      expect(await fit()).to.deep.equal(await fit());
    });

    it('report nothing after an abort, and free their memory', async () => {
      const held = backend.gpu.pool.heldFloats;
      const controller = new AbortController();
      let last = 0;
      const onProgress = ({ iteration }) => {
        last = iteration;
        if (iteration === 3) controller.abort();
      };
      const { signal } = controller;
      const error = await rejection(
        mixture({ backend, maxIter: 50, tol: 0 }).fit(data, { signal, onProgress }),
      );
      expect([error.name, last]).to.deep.equal(['AbortError', 3]);
      expect(backend.gpu.pool.heldFloats).to.equal(held);
    });

    it("keep a large model's last parameters after an abort", async () => {
      const wide = blobs({ rows: 600, columns: 64, groups: 3, gap: 1.5 }).data;
      const options = { nClusters: 80, centersInit: wide.slice(0, 80), tol: 0, backend };
      const controller = new AbortController();
      const seen = [];
      const onProgress = (progress) => seen.push(progress) === 2 && controller.abort();
      await rejection(new KMeans(options).fit(wide, { signal: controller.signal, onProgress }));
      const { centers: second } = await new KMeans({ ...options, maxIter: 2 }).fit(wide, quiet);
      // The first iteration's are gone, and the newest stand in for them.
      for (const { parameters } of seen) expectClose((await parameters()).centers, second, 1e-5);
    });

    it('keep the centres of cosine k-means on the sphere', async () => {
      const rows = blobs({ rows: 600, columns: 7, groups: 4, gap: 1 }).data;
      const options = { nClusters: 4, centersInit: rows.slice(0, 4), metric: 'cosine' };
      const history = async (where) => {
        const objectives = [];
        const onProgress = ({ objective }) => objectives.push(objective);
        const model = await new KMeans({ ...options, backend: where }).fit(rows, { onProgress });
        return [objectives, model.centers, model.labels];
      };
      const [tuned, exact] = [
        await launchedDuring(backend, () => history(backend)),
        await history('cpu'),
      ];
      expectClose(tuned.result, exact, 1e-5);
      expect(tuned.names.filter((name) => name === 'move centers').length).to.be.at.least(
        exact[0].length,
      );
    });

    it('may take several submissions each, which an abort can come between', async () => {
      const { driver } = backend.gpu;
      const slow = Object.create(driver, {
        traits: { value: { ...driver.traits, work: 2 ** 14 } },
      });
      const cut = new GpuBackend(new Device('webgpu', slow));
      const fit = (where, more) =>
        mixture({ backend: where, maxIter: 3, tol: 0 }).fit(data, { ...quiet, ...more });
      const { result, names } = await launchedDuring(cut, () => fit(cut));
      expectClose(result.means, (await fit('cpu')).means, 1e-5);
      const times = (wanted) => names.filter((name) => name === wanted).length;
      expect([times('product'), times('update gaussians')]).to.deep.equal([9, 3]);

      const controller = new AbortController();
      let submissions = 0;
      slow.execute = (...given) => {
        submissions++;
        controller.abort();
        return driver.execute(...given);
      };
      const error = await rejection(fit(cut, { signal: controller.signal }));
      expect([error.name, submissions, cut.gpu.pool.heldFloats]).to.deep.equal([
        'AbortError',
        1,
        0,
      ]);
    });

    it('leave an empty cluster to the host', async () => {
      const centersInit = [...centers.slice(0, 2), [500, 500, 500]];
      const fit = (where) =>
        new KMeans({ nClusters: 3, centersInit, backend: where }).fit(data, quiet);
      const [tuned, exact] = [await fit(backend), await fit('cpu')];
      expect(tuned.labels).to.deep.equal(exact.labels);
      expect(tuned.nIter).to.equal(exact.nIter);
      expectClose(tuned.centers, exact.centers, 1e-5);
    });
  },
  ['webgpu'],
);
