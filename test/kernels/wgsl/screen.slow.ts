// k-means' screen on tensor cores, which a real GPU takes only for large jobs.
import { expect } from 'chai';
import fc from 'fast-check';
import { lloydOnDevice } from '../../../src/algorithms/k-means/tuned.js';
import { centersOf } from '../../../src/algorithms/shared/distances.js';
import { Task } from '../../../src/core/task.js';
import { frameOfRows } from '../../../src/data/frame.js';
import { summarize } from '../../../src/data/table.js';
import { DeviceLoop } from '../../../src/gpu/runtime/device-loop.js';
import { tensorCoresWork } from '../../../src/gpu/runtime/soundness.js';
import { KMeans, upload } from '../../../src/index.js';
import { MemoryRows } from '../../../src/sources/memory-rows.js';
import { using } from '../../../src/sources/rows.js';
import { launchedDuring, onEach, withTile } from '../../support/backends.js';
import { blobs, flatBlobs } from '../../support/data.js';
import { withTensorCores } from '../../support/tensor-cores.js';
import { DEVICE_MODELS, expectFitAgrees, scaledProblem } from '../../support/tuned.js';

const ITERATIONS = 6;

/** So few rows would not have the tensor cores checked. */
function screening(plain) {
  const backend = withTensorCores(plain);
  backend.gpu.traits = backend.gpu.driver.traits;
  return backend;
}

const timesOf = (names, wanted) => names.filter((name) => name === wanted).length;

/** Holds a fit against the CPU's. Its start is the first rows, so that the labels keep changing. */
async function expectScreenedFit(backend, shape) {
  const problem = scaledProblem(shape);
  const centers = problem.data.filter((_, i) => i % 7 < 6).slice(0, shape.count);
  const options = { maxIter: ITERATIONS, tol: 0 };
  const { names } = await launchedDuring(backend, () =>
    expectFitAgrees(backend, DEVICE_MODELS['k-means'], { ...problem, centers }, options),
  );
  expect(timesOf(names, 'tensor screen')).to.be.at.least(ITERATIONS);
}

/** What k-means reports from its first three rows, with its iterations in these `batches`. */
async function reportsOf(backend, { data: values, columns }, batches) {
  const task = new Task();
  const table = await summarize(
    { rows: values.length / columns, columns, values },
    undefined,
    task,
  );
  const job = centersOf(new Float64Array(values.subarray(0, 3 * columns)), columns);
  return using(MemoryRows.load(table, frameOfRows(table), [backend], task), ({ tuned }) =>
    launchedDuring(backend, async () => {
      const loop = await DeviceLoop.start(
        tuned,
        lloydOnDevice(job, tuned.target, () => 0),
        task,
      );
      const entries = [];
      for (const batch of batches) entries.push(...(await loop.advance(batch)));
      loop.release();
      return entries.map(({ report }) => Array.from(report));
    }),
  );
}

onEach(
  'the screen on tensor cores',
  (plain) => {
    const backend = screening(plain);
    const { hardware, tensorCores } = plain.gpu.driver.traits;

    before(function () {
      // Its tiles would need more shared memory than it has.
      if (hardware && !tensorCores) this.skip();
    });

    it('gets the known answer', async () => {
      expect(await tensorCoresWork(backend.gpu)).to.equal(true);
    });

    it("follows the CPU's iterations at odd shapes and on badly scaled rows", () => {
      const shapes = fc.record({
        rows: fc.integer({ min: 300, max: 700 }),
        columns: fc.integer({ min: 48, max: hardware ? 900 : 70 }),
        count: fc.integer({ min: 2, max: 70 }),
        badness: fc.constantFrom(0, 2, 5),
        seed: fc.nat(1000),
      });
      const holds = (shape) => expectScreenedFit(backend, shape);
      const numRuns = hardware ? 12 : 2;
      return fc.assert(fc.asyncProperty(shapes, holds), { seed: 1, numRuns, endOnFailure: true });
    });

    it("rounds each tile's rows once for the iterations that run together", async () => {
      const tiled = screening(withTile(plain, { floats: 2 ** 14, work: 2 ** 30 }));
      const { data } = flatBlobs({ rows: 700, columns: 49, groups: 3, gap: 0.3 });
      const [apart, together] = [
        await reportsOf(tiled, data, [1, 1, 1]),
        await reportsOf(tiled, data, [3]),
      ];
      expect(together.result).to.deep.equal(apart.result);
      // There are three tiles, and the centres are rounded for each of them in each iteration.
      expect([apart, together].map(({ names }) => timesOf(names, 'halves'))).to.deep.equal([
        18, 12,
      ]);
    });

    it('holds the rounded rows of one tile at a time for a lone pass', async () => {
      const scratchFor = async (rows) => {
        const tiled = screening(withTile(plain, { floats: 2 ** 14, work: 2 ** 30 }));
        const { data, centers } = flatBlobs({ rows, columns: 49, groups: 3 });
        const uploaded = await upload(data, { backend: tiled });
        const resident = tiled.gpu.pool.heldFloats;
        const score = () => KMeans.fromParameters({ centers }).score(uploaded);
        expect((await launchedDuring(tiled, score)).names).to.include('tensor screen');
        const scratch = tiled.gpu.pool.heldFloats - resident;
        uploaded.dispose();
        return scratch;
      };
      const halvesOfATile = (256 * 64) / 2;
      expect((await scratchFor(4 * 256)) - (await scratchFor(256))).to.be.below(halvesOfATile);
    });

    it('looks again at rows that half floats cannot tell apart', async () => {
      const { data } = blobs({ rows: 512, columns: 49, groups: 2, gap: 300 });
      const options = { nClusters: 4, centersInit: data.slice(0, 4), maxIter: 2, tol: 0 };
      const fit = (where) => new KMeans({ ...options, backend: where }).fit(data);
      const { result, names } = await launchedDuring(backend, () => fit(backend));
      expect(names).to.include('tensor screen');
      expect(result.labels).to.deep.equal((await fit('cpu')).labels);
    });
  },
  ['webgpu'],
);
