// What Redis, BullMQ and the messages add to an iteration. The shards are so small that little else is left.
import { GaussianMixture } from 'gpu-em';
import { connect } from 'gpu-em/cluster';
import { Redis } from 'ioredis';
import { total } from '../src/core/arrays.js';
import { useCluster } from '../test/support/cluster.js';
import { flatBlobs, mixtureStart, quiet } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { slice } from '../test/support/sources.js';
import { median, record } from './harness.js';
import { SMOKE } from './support/settings.js';
import { iterationTimes } from './support/timing.js';

const ROWS = 384;

/** Covariances, columns and components. */
const MODELS: [string, number, number][] = [
  ['diag', 2, 3],
  ['diag', 32, 32],
  ['full', 32, 32],
];

/** Milliseconds of processor time so far: the driver's, a worker's on average, and Redis's. */
async function processorTimes(workers, client) {
  const ms = ({ user, system }) => (user + system) / 1000;
  const usages = await Promise.all(workers.map((worker) => worker.cpuUsage()));
  const seconds = [...(await client.info('cpu')).matchAll(/^used_cpu_(?:sys|user):(.*)/gm)];
  return [
    ms(process.cpuUsage()),
    total(usages.map(ms)) / workers.length,
    1000 * total(seconds.map(([, value]) => Number(value))),
  ];
}

/** Of the later half of the iterations: the median time, and the mean of each of `readClocks`. */
async function timeFit(options, data, readClocks) {
  const [ends, clocks] = [[], []];
  const model = new GaussianMixture({ ...options, backend: 'cpu', tol: 0 });
  const half = options.maxIter / 2;
  const onProgress = async ({ iteration }) => {
    if (iteration >= half) ends.push(performance.now());
    if (iteration % half === 0) clocks.push(await readClocks());
  };
  await model.fit(data, { onProgress, ...quiet });
  const spent = clocks[1].map((end, i) => (end - clocks[0][i]) / half);
  return { ms: median(iterationTimes(ends).steps), spent, means: model.means };
}

for (const workers of [1, 3, 6]) {
  describe(`a cluster of ${workers} on loopback`, () => {
    let client;
    after(() => client?.disconnect());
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
        options: {
          ...mixtureStart(centers, type),
          maxIter: SMOKE ? 4 : type === 'full' ? 40 : 400,
        },
      };
    });
    const processes = [];
    before(async () => {
      client = new Redis(cluster.redis.url);
      for (let i = 0; i < workers; i++) {
        processes.push(await cluster.start(problems.map(({ shards }) => shards[i])));
      }
    });
    const readClocks = () => processorTimes(processes, client);

    for (const { title, data, shards, options } of problems) {
      it(title, async () => {
        const rows = await connect({
          redis: cluster.redis.url,
          shards: shards.map(({ name }) => name),
        });
        const local = await timeFit(options, data, readClocks);
        const remote = await timeFit(options, rows, readClocks);
        const [driver, worker, redis] = remote.spent.map((ms) => ms.toFixed(2));
        const note =
          `${remote.ms.toFixed(2)} ms, less ${local.ms.toFixed(2)} in memory. ` +
          `Processor ms: driver ${driver}, each worker ${worker}, Redis ${redis}`;
        const on = `${workers} on loopback`;
        record({ work: `cluster overhead, ${title}`, on, ms: remote.ms - local.ms, note });
        expectClose(remote.means, local.means, 1e-9);
      });
    }
  });
}
