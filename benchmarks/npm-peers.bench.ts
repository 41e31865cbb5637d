// What a machine without a GPU gets, beside the best packages on npm.
import { CPUS, GPUS } from './harness.js';
import { timeNpmPeer } from './peers/npm.js';
import { compare } from './support/compare.js';
import { blobs, jobOf, photograph, points } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { SMOKE, scaled } from './support/settings.js';

const JOBS = {
  'mixture of pixels': () => jobOf('full', photograph(8), 5),
  'mixture of groups': () => jobOf('full', blobs(SMOKE ? 2400 : 240_000, 3, 8, 2), 5),
  'k-means of pixels': () => jobOf('kMeans', photograph(8), 5),
  'k-means in 32 columns': () => jobOf('kMeans', blobs(scaled(1_000_000), 32, 32), 5),
  'c-means of pixels': () => jobOf('cMeans', photograph(8), 5),
  'Gaussian mean shift': () => jobOf('meanShift', points(SMOKE ? 300 : 5120), 1),
  'flat mean shift': () => jobOf('flatShift', points(SMOKE ? 300 : 2560), 3),
};

// Where there is a GPU, `auto` would take it.
const CONTENDERS = GPUS.length > 0 ? CPUS.map(({ name }) => name) : ['auto'];

describe('without a GPU, beside npm', () => {
  for (const [title, make] of Object.entries(JOBS)) {
    it(title, async () => {
      const job = make();
      const results = [];
      for (const backend of CONTENDERS) {
        const ours = await timeOurs(job, { backend });
        results.push({ on: backend, ...ours, note: `on ${ours.backend}` });
      }
      compare(job, [...results, await timeNpmPeer(job)]);
    });
  }
});
