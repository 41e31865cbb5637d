// What Redis, BullMQ and the messages add to an iteration. The shards are so small that little else is left.
import { GaussianMixture } from 'gpu-em';
import { connect } from 'gpu-em/cluster';
import { useCluster } from '../test/support/cluster.js';
import { flatBlobs, mixtureStart, quiet } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { slice } from '../test/support/sources.js';
import { median, record } from './harness.js';
import { SMOKE } from './support/settings.js';
import { iterationTimes } from './support/timing.js';

const ROWS = 384;
const ITERATIONS = SMOKE ? 4 : 400;

/** Covariances, columns and components. */
const MODELS: [string, number, number][] = [
  ['diag', 2, 3],
  ['diag', 32, 32],
  ['full', 32, 32],
];

/** The median of the later half of the iterations. */
async function timeFit(options, data) {
  const ends = [];
  const model = new GaussianMixture({ ...options, backend: 'cpu', maxIter: ITERATIONS, tol: 0 });
  await model.fit(data, { onProgress: () => ends.push(performance.now()), ...quiet });
  return { ms: median(iterationTimes(ends.slice(ITERATIONS / 2)).steps), means: model.means };
}

for (const workers of [1, 3, 6]) {
  describe(`a cluster of ${workers} on loopback`, () => {
    const cluster = useCluster();
    const problems = MODELS.map(([type, columns, groups], index) => {
      const { data, centers } = flatBlobs({ rows: ROWS, columns, groups });
      const shards = Array.from({ length: workers }, (_, i) => ({
        name: `${index}-${i}`,
        data: slice(data, (i * ROWS) / workers, ((i + 1) * ROWS) / workers),
      }));
      return {
        title: `${type}, ${columns} × ${groups}`,
        data,
        shards,
        options: mixtureStart(centers, type),
      };
    });
    before(async () => {
      for (let i = 0; i < workers; i++)
        await cluster.start(problems.map(({ shards }) => shards[i]));
    });

    for (const { title, data, shards, options } of problems) {
      it(title, async () => {
        const rows = await connect({
          redis: cluster.redis.url,
          shards: shards.map(({ name }) => name),
        });
        const [local, remote] = [await timeFit(options, data), await timeFit(options, rows)];
        const note = `${remote.ms.toFixed(2)} ms, less ${local.ms.toFixed(2)} ms in memory`;
        record({
          work: `overhead, ${title}`,
          on: `${workers} workers`,
          ms: remote.ms - local.ms,
          note,
        });
        expectClose(remote.means, local.means, 1e-9);
      });
    }
  });
}
