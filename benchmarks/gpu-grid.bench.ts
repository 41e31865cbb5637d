// An iteration on WebGPU beside PyTorch's, over a grid of shapes and some drawn from SEED.
import { upload } from 'gpu-em';
import { quiet } from '../test/support/data.js';
import { GPUS, record } from './harness.js';
import { pytorch } from './peers/processes.js';
import { expectAgreement } from './support/compare.js';
import { defaultWebGpu, timedWebGpu } from './support/devices.js';
import { GRID, gridJob, randomShapes } from './support/grid.js';
import { dataOf, modelFor, timeOurs } from './support/ours.js';

const SEED = Number(process.env.SEED ?? 1);

/** From the makers' data sheets: float32 multiply-adds, and bytes of memory, in a millisecond. */
const CARDS = [
  { name: /h100-80gb-hbm3/, work: 33.5e9, bytes: 3.35e9 },
  { name: /h200/, work: 33.5e9, bytes: 4.8e9 },
];

/** The least time that the card could take: for the fewest multiply-adds, or to read the rows once. */
function floorOf({ algorithm, rows, columns, start }, { device }) {
  const card = CARDS.find(({ name }) => name.test(device));
  if (!card) return {};
  const perColumn = { kMeans: 1, cMeans: 2, diag: 4, full: columns + 3 }[algorithm];
  const arithmetic = (rows * columns * start.length * perColumn) / card.work;
  const bandwidth = (4 * rows * columns) / card.bytes;
  return {
    floor: Math.max(arithmetic, bandwidth),
    bound: arithmetic > bandwidth ? 'arithmetic' : 'bandwidth',
  };
}

/** Each shader's milliseconds in the last iteration of a fit, which ends with its update. */
async function shaderTimes(job, { backend, profile }) {
  const data = await upload(dataOf(job), { backend });
  const fit = () =>
    modelFor(job, { backend, maxIter: Math.min(job.iterations, 30) }).fit(data, quiet);
  // The first fits compile, and raise the GPU's clock.
  for (const started = Date.now(); Date.now() - started < 500; ) await fit();
  const dispatches = await profile(fit).finally(() => data.dispose());
  const updates = dispatches.flatMap(({ label }, i) => (/^(move|update)/.test(label) ? [i] : []));
  const times = {};
  for (const { label, ms } of dispatches.slice(updates.at(-2) + 1, updates.at(-1) + 1)) {
    const name = label.includes('secondLook')
      ? 'second look'
      : label.replace(/([{\d]|undefined).*/, '');
    times[name] = Number(((times[name] ?? 0) + ms).toFixed(3));
  }
  return times;
}

const geometricMean = (ratios) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

for (const backend of GPUS.filter(({ name }) => name === 'webgpu')) {
  for (const [title, shapes] of Object.entries({
    'the grid': GRID,
    [`shapes from seed ${SEED}`]: randomShapes(SEED),
  })) {
    describe(title, () => {
      const ratios = { webgpu: [], 'webgpu, default limits': [] };
      let [jobs, inPytorch, plain, timed] = [];

      before(async () => {
        jobs = shapes.map(gridJob);
        inPytorch = pytorch(jobs);
        [plain, timed] = [await defaultWebGpu(), await timedWebGpu()];
      });

      shapes.forEach((shape, i) => {
        it(shape.join(' '), async () => {
          const job = jobs[i];
          const { work } = job;
          const peers = inPytorch(job);
          for (const { on, ms, note } of peers) record({ work, on, ms, note });
          const [best] = peers.filter(({ ms }) => ms).sort((a, b) => a.ms - b.ms);
          const shaders = await shaderTimes(job, timed);
          const results = [];
          for (const [on, device] of Object.entries({
            webgpu: backend,
            'webgpu, default limits': plain,
          })) {
            const result = await timeOurs(job, { backend: device });
            const profile = device === backend ? { shaders, ...floorOf(job, backend) } : {};
            record({ work, on, ms: result.ms, ...profile });
            if (best) ratios[on].push(best.ms / result.ms);
            results.push(result);
          }
          jobs[i] = undefined;
          // From a random start the centres wander apart, and PyTorch's empty clusters become NaN.
          const objectives = [...results, ...peers]
            .map(({ objective }) => objective)
            .filter(Number.isFinite);
          for (const objective of objectives)
            expectAgreement({ objective }, { objective: objectives[0] });
        });
      });

      it('gives the geometric means', () => {
        for (const [on, own] of Object.entries(ratios).filter(([, { length }]) => length > 0)) {
          const [mean, least] = [geometricMean(own), Math.min(...own)].map((ratio) =>
            ratio.toFixed(2),
          );
          record({ work: title, on, note: `${mean} times PyTorch's speed, and at least ${least}` });
        }
      });
    });
  }
}
