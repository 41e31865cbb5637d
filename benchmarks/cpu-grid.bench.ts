// `cpu` beside scikit-learn, both in float64 and on every core. SEED draws five more shapes.
import { GaussianMixture, KMeans } from 'gpu-em';
import { Random } from '../src/core/random.js';
import { quiet } from '../test/support/data.js';
import { record } from './harness.js';
import { scikitLearn } from './peers/processes.js';
import { compare } from './support/compare.js';
import { blobs, cloud, jobOf } from './support/jobs.js';
import { dataOf, timeOurs } from './support/ours.js';
import { SMOKE } from './support/settings.js';
import { clocked } from './support/timing.js';

/** Algorithm, rows, columns and clusters. */
const FIXED = [
  ['diag', 100_000, 32, 32],
  ['full', 40_000, 20, 10],
  ['full', 200_000, 3, 8],
  ['kMeans', 200_000, 24, 40],
  ['kMeans', 20_000, 300, 100],
];

const WHOLE = [
  ['kMeans', 100_000, 32, 32],
  ['full', 100_000, 16, 8],
  ['diag', 100_000, 32, 32],
];

const MOST = {
  diag: { columns: 128, clusters: 128 },
  full: { columns: 64, clusters: 32 },
  kMeans: { columns: 512, clusters: 256 },
};

/** The algorithms of the fixed shapes, at sizes drawn evenly in their logarithms. */
function drawnShapes(seed) {
  const random = new Random(seed);
  const between = (low, high) => Math.round(low * (high / low) ** random.uniform());
  return FIXED.map(([algorithm]) => {
    const { columns, clusters } = MOST[algorithm];
    return [algorithm, between(20_000, 200_000), between(2, columns), between(4, clusters)];
  });
}

const sized = (rows) => (SMOKE ? Math.ceil(rows / 20) : rows);
const inFloat64 = (job) => ({ ...job, values: Float64Array.from(job.values) });

function recordRatio(work, ratios) {
  const mean = ratios.reduce((all, ratio) => all * ratio, 1) ** (1 / ratios.length);
  const each = ratios.map((ratio) => ratio.toFixed(2)).join(', ');
  if (ratios.length > 0) record({ work, on: 'cpu', note: `${mean.toFixed(2)}× (${each})` });
}

async function defaultFits(job) {
  const { algorithm, start, seeds } = job;
  let objective = 0;
  for (let randomState = 0; randomState < seeds; randomState++) {
    const options = { randomState, backend: 'cpu' };
    const model =
      algorithm === 'kMeans'
        ? new KMeans({ ...options, nClusters: start.length })
        : new GaussianMixture({ ...options, nComponents: start.length, covarianceType: algorithm });
    await model.fit(dataOf(job), quiet);
    objective += (model.inertia ?? model.lowerBound) / seeds;
  }
  return { objective };
}

describe('the CPU beside scikit-learn', () => {
  it('an iteration', async () => {
    const drawn = process.env.SEED ? drawnShapes(Number(process.env.SEED)) : [];
    const ratios = [];
    for (const [algorithm, rows, ...shape] of [...FIXED, ...drawn]) {
      const job = jobOf(algorithm, cloud(sized(rows), ...shape), algorithm === 'kMeans' ? 20 : 5);
      const ours = await timeOurs(inFloat64(job), { backend: 'cpu' });
      const [theirs] = scikitLearn([{ ...job, float64: true }])(job);
      compare(job, [{ on: 'cpu', ...ours }, theirs]);
      if (theirs.ms) ratios.push(theirs.ms / ours.ms);
    }
    recordRatio("an iteration, in scikit-learn's speed", ratios);
  });

  for (const [groups, gap] of Object.entries({ overlapping: 0.5, separate: 4 })) {
    it(`a default fit of ${groups} groups`, async () => {
      const ratios = [];
      for (const [algorithm, rows, ...shape] of WHOLE) {
        const plan = jobOf(algorithm, blobs(sized(rows), ...shape, gap));
        const work = plan.work.replace('an iteration', `a default fit of ${groups} groups`);
        const job = { ...plan, work, seeds: 5, float64: true };
        const wide = inFloat64(job);
        const ours = await clocked(() => defaultFits(wide));
        const ms = ours.ms / job.seeds;
        const [theirs] = scikitLearn([job])(job);
        record({ work, on: 'cpu', ms, note: `objective ${ours.objective.toPrecision(6)}` });
        const note = theirs.ms ? `objective ${theirs.objective.toPrecision(6)}` : theirs.note;
        record({ work, on: theirs.on, ms: theirs.ms, note });
        if (theirs.ms) ratios.push(theirs.ms / ms);
      }
      recordRatio(`a default fit of ${groups} groups, in scikit-learn's speed`, ratios);
    });
  }
});
