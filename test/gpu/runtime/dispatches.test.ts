// No software renderer can run a large GPU's tiles, so this only lists what they would dispatch.
import { expect } from 'chai';
import fc from 'fast-check';
import { tunedFuzzyPass } from '../../../src/algorithms/fuzzy-c-means/tuned.js';
import { foreseeMixture } from '../../../src/algorithms/gaussian-mixture/foresight.js';
import { checkOptions } from '../../../src/algorithms/gaussian-mixture/options.js';
import { foreseeKMeans } from '../../../src/algorithms/k-means/foresight.js';
import { centersOf, nearestLabelPass } from '../../../src/algorithms/shared/distances.js';
import { product, range, roundUp } from '../../../src/core/arrays.js';
import { LIMITS } from '../../../src/core/limits.js';
import { Task } from '../../../src/core/task.js';
import { Device } from '../../../src/gpu/runtime/device.js';
import { DeviceLoop } from '../../../src/gpu/runtime/device-loop.js';
import { rowsWithin } from '../../../src/gpu/runtime/device-rows.js';
import { RUN } from '../../../src/gpu/runtime/extents.js';
import { Tiling } from '../../../src/gpu/runtime/tiling.js';

const ADAPTERS = {
  'with tensor cores': { stored: 2 ** 28, tensorCores: true },
  'within the default limits': { stored: 2 ** 25, tensorCores: false },
};

/** A device that runs nothing, and refuses what WebGPU would. */
function strictDevice({ stored, tensorCores }) {
  const traits = { hardware: true, work: 2 ** 39, fastFormWork: 2 ** 29, tensorCores };
  const device = new Device('webgpu', {
    hardware: true,
    tile: { floats: 2 ** 25, work: 2 ** 33, stored },
    traits,
    allocate(capacity) {
      expect(capacity, 'floats').to.be.at.most(stored);
      return { capacity, destroy() {} };
    },
    write() {},
    rest() {},
    compile: async () => ({ destroy() {} }),
    guard: (work) => work(),
    async execute(steps, tensors) {
      for (const { shader, groups } of steps.map(({ launch }) => launch))
        expect(Math.max(...groups), shader.key).to.be.at.most(65_535);
      return tensors.map(({ shape }) => new Float32Array(product(shape)));
    },
  });
  return Object.assign(device, { traits });
}

function rowsOn(device, rows, columns) {
  const tileRows = rowsWithin(device.tile.stored, columns);
  const tilesOf = (width) =>
    range(Math.ceil(rows / tileRows)).map(() => ({ shape: [roundUp(tileRows, RUN), width] }));
  const frame = { origin: new Float64Array(columns), unit: new Float64Array(columns).fill(1) };
  const data = { count: rows, tiles: tilesOf(columns), frame, tileRows };
  return new Tiling(device, data, { tiles: tilesOf(1), unit: 1 }).tuned;
}

function formsFor(model, count, target) {
  const { rows, frame } = target;
  const columns = frame.origin.length;
  const job = centersOf(new Float64Array(count * columns), columns);
  if (model === 'c-means') return [tunedFuzzyPass({ ...job, fuzziness: 2 }, target)];
  if (model === 'k-means')
    return [...foreseeKMeans(count, target), nearestLabelPass.wgsl(job, target)];
  if (model === 'full' && columns > LIMITS.denseColumns) return [];
  const summary = { rows, columns, weightedRows: rows, totalWeight: rows, variance: frame.unit };
  const settings = checkOptions({ nComponents: count, covarianceType: model });
  return foreseeMixture(settings, summary, target);
}

async function dispatchAll(adapter, { model, rows, columns, count }) {
  const tuned = rowsOn(strictDevice(adapter), rows, columns);
  const target = { ...tuned.target, maySplit: adapter.tensorCores };
  for (const form of formsFor(model, count, target).filter(Boolean)) {
    if (form.pageSize) {
      await (await DeviceLoop.start(tuned, form, new Task()))?.advance(1);
      continue;
    }
    await tuned.device.turn((gpu) => {
      const [largest] = tuned.spans(form.cost);
      form.record([tuned.tile(gpu, largest)], gpu.scratch([1]));
      return gpu.read(gpu.scratch([1]));
    });
  }
}

/** From 1 to 4,096, evenly in the logarithm. */
const sizes = fc.integer({ min: 0, max: 48 }).map((step) => Math.ceil(2 ** (step / 4)));

describe("the largest tiles keep to WebGPU's limits", () => {
  for (const [title, adapter] of Object.entries(ADAPTERS)) {
    it(title, () => {
      const shapes = fc.record({
        model: fc.constantFrom('k-means', 'c-means', 'diag', 'full'),
        rows: fc.constantFrom(70_000, 2 ** 20, 3_000_001),
        columns: sizes,
        count: sizes,
      });
      const examples = [
        { model: 'k-means', rows: 2 ** 20, columns: 64, count: 100 },
        { model: 'k-means', rows: 70_000, columns: 8, count: 65_536 },
      ].map((shape) => [shape]);
      const holds = fc.asyncProperty(shapes, (shape) => dispatchAll(adapter, shape));
      return fc.assert(holds, { seed: 1, numRuns: 100, examples, endOnFailure: true });
    });
  }
});
