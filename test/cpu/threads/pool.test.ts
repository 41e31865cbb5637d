import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { claim } from '../../../src/cpu/threads/board.js';
import { threads } from '../../../src/cpu/threads/pool.js';
import { KMeans, upload } from '../../../src/index.js';
import { flatBlobs, quiet } from '../../support/data.js';
import { rejection } from '../../support/expect.js';
import { MODELS } from '../../support/models.js';

const { data, centers } = flatBlobs({ rows: 60_001, columns: 12, groups: 9 });

describe("the CPU's threads", () => {
  before(function () {
    if (threads.count < 2) this.skip();
  });
  afterEach(() => {
    delete threads.usable;
    delete threads.run;
    delete threads.hire;
  });

  for (const { Model, started } of MODELS) {
    it(`give ${Model.name} the bits of one thread`, async () => {
      const fit = async () => {
        const model = new Model({ ...started(centers), backend: 'cpu', maxIter: 6, tol: 0 });
        return [
          await model.fitPredict(data, quiet),
          await model.predict(data),
          JSON.stringify(model),
        ];
      };
      const run = threads.run.bind(threads);
      let messages = 0;
      threads.run = (...args) => ++messages && run(...args);
      const threaded = await fit();
      expect([messages > 0, threads.broken]).to.deep.equal([true, false]);
      Object.defineProperty(threads, 'usable', { value: false, configurable: true });
      expect(await fit()).to.deep.equal(threaded);
    });
  }

  describe('as a crew for k-means', () => {
    const cloud = flatBlobs({ rows: 70_001, columns: 30, groups: 20, gap: 0.3 });
    const fit = async (nClusters, options, rows = cloud.data) => {
      const centersInit = cloud.centers.slice(0, nClusters);
      const model = new KMeans({ nClusters, centersInit, backend: 'cpu', maxIter: 12, tol: 0 });
      return JSON.stringify(await model.fit(rows, { ...quiet, ...options }));
    };
    let alone;
    before(async () => {
      Object.defineProperty(threads, 'usable', { value: false, configurable: true });
      alone = [await fit(20), await fit(3)];
      delete threads.usable;
    });

    it('give the bits of one thread to fits that run at once', async () => {
      expect(await Promise.all([fit(20), fit(3)])).to.deep.equal(alone);
    });

    it('come back after a pause, and are free for other passes between iterations', async () => {
      const other = KMeans.load(alone[1], { backend: 'cpu' });
      const onProgress = ({ iteration }) =>
        iteration % 2 ? setTimeout(30) : other.predict(cloud.data);
      expect(await fit(20, { onProgress })).to.equal(alone[0]);
      expect(threads.broken).to.equal(false);
    });

    it('are not waited for if they never come', async () => {
      threads.hire = () => new Promise(() => {});
      expect(await fit(20)).to.equal(alone[0]);
    });

    it('are done without if they fail in the middle of a block', async () => {
      let failures = 0;
      threads.hire = async (_, { board, seat }) => {
        if (claim(board, seat) !== undefined) failures++;
      };
      expect(await fit(20)).to.equal(alone[0]);
      expect(failures).to.be.at.least(12);
    });

    it('leave an upload fit for use after an abort', async () => {
      const rows = await upload(cloud.data, { backend: 'cpu' });
      const endless = new KMeans({
        nClusters: 20,
        centersInit: cloud.centers,
        maxIter: 1e9,
        tol: 0,
      });
      await rejection(endless.fit(rows, { signal: AbortSignal.timeout(50) }));
      expect(await fit(20, {}, rows)).to.equal(alone[0]);
      rows.dispose();
    });
  });

  it('start for work that comes in small parts, as the batches of a stream do', async () => {
    while (threads.awake) await setTimeout(100);
    const [, { Model, started }] = MODELS;
    const model = new Model({ ...started(centers), backend: 'cpu', maxIter: 6, tol: 0 });
    await model.fit(() => [data], quiet);
    expect(threads.awake).to.equal(true);
  });

  it("use one call's shared copies for the next, and never write to the caller's", async () => {
    const [{ Model, started }] = MODELS;
    const model = new Model({ ...started(centers), backend: 'cpu', maxIter: 6, tol: 0 });
    const own = new Float32Array(new SharedArrayBuffer(data.data.byteLength));
    own.set(data.data);
    const labels = await model.fitPredict({ ...data, data: own }, quiet);
    const run = threads.run.bind(threads);
    const buffers = new Set();
    threads.run = (loop, rows, ...rest) =>
      buffers.add(rows.values.buffer) && run(loop, rows, ...rest);
    for (let first = 1; first < 6; first++) {
      const rest = { ...data, data: data.data.subarray(first * data.columns) };
      expect(await model.predict(rest)).to.deep.equal(labels.subarray(first));
    }
    expect(buffers.size).to.equal(1);
    expect(own).to.deep.equal(data.data);
  });

  it("stop at a timer's abort", async () => {
    const [{ Model, started }] = MODELS;
    const endless = new Model({ ...started(centers), backend: 'cpu', maxIter: 1e9, tol: 0 });
    expect(
      (await rejection(endless.fit(data, { signal: AbortSignal.timeout(500) }))).name,
    ).to.equal('TimeoutError');
  });

  it('let a script exit, and are done without where they are forbidden', () => {
    const script = `const values = Float64Array.from({ length: 4e5 }, (_, i) => i % 1000);
      new (require('gpu-em').KMeans)({ nClusters: 20, maxIter: 3, tol: 0, backend: 'cpu' })
        .fit(values).then(({ inertia }) => console.log(inertia));`;
    const permission = process.allowedNodeEnvironmentFlags.has('--permission')
      ? '--permission'
      : '--experimental-permission';
    const [free, confined] = [[], [permission, '--allow-fs-read=*']].map((flags) =>
      spawnSync(process.execPath, [...flags, '--eval', script], {
        encoding: 'utf8',
        timeout: 60_000,
      }),
    );
    expect([free.status, confined.status, Number(free.stdout) > 0]).to.deep.equal([0, 0, true]);
    expect(confined.stdout).to.equal(free.stdout);
  });
});
