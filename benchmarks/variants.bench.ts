// The same iteration of a diagonal mixture by other means, against the rows.
import { GPUS } from './harness.js';
import { compare } from './support/compare.js';
import { blobs, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { paceOf, SMOKE, scaled } from './support/settings.js';

const ROWS = [16_384, 65_536, 230_400, 1_000_000].map(scaled);

function sweep(experiment, variants) {
  describe(experiment, () => {
    for (const [i, rows] of ROWS.entries()) {
      it(`${rows} rows`, async () => {
        const job = jobOf('diag', blobs(rows, 32, 32), SMOKE ? 2 : 10);
        const results = [];
        for (const [on, options] of variants) {
          results.push({ on, ...(await timeOurs(job, options, paceOf(i))) });
        }
        compare(job, results, { experiment, x: rows });
      });
    }
  });
}

for (const backend of GPUS.slice(0, 1)) {
  const pipelines = ['fused', 'staged'].map((pipeline) => [pipeline, { backend, pipeline }]);
  sweep('pipelines', pipelines);
}

if (GPUS.length > 1) {
  const devices = GPUS.map((backend) => [backend.name, { backend }]);
  sweep('back ends', devices);
}
