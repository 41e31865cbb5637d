import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { Redis } from 'ioredis';
import { GaussianMixture, KMeans } from '../../../src/index.js';
import { connect } from '../../../src/node/cluster/index.js';
import { onEach } from '../../support/backends.js';
import { startRedis, useCluster } from '../../support/cluster.js';
import { flatBlobs, mixtureStart, quiet } from '../../support/data.js';
import { expectRejection, rejection } from '../../support/expect.js';
import { everyFit, expectSameFit, slice, sortedBlobs } from '../../support/sources.js';

const { data, centers } = sortedBlobs(900);
const model = (maxIter = 4) =>
  new GaussianMixture({ ...mixtureStart(centers, 'full'), maxIter, tol: 0 });
const after = (wanted, act) => ({ onProgress: ({ iteration }) => iteration === wanted && act() });

onEach(
  'shards on a GPU and on the CPU',
  ({ name }) => {
    const cluster = useCluster();

    it('give the in-memory results', async () => {
      await cluster.start([{ name: 'a', data: slice(data, 0, 300) }], { backend: name });
      await cluster.start([{ name: 'b', data: slice(data, 300) }]);
      const rows = await connect({ redis: cluster.redis.url, shards: ['a', 'b'] });
      for (const [, Model, options] of everyFit(centers)) {
        const fitted = await new Model(options).fit(rows, quiet);
        expectSameFit(
          fitted,
          await new Model({ ...options, backend: 'cpu' }).fit(data, quiet),
          1e-4,
        );
        expect(fitted.backend).to.equal(`${name}+cpu`);
      }
    });
  },
  ['headlessgl', 'webgpu'],
);

describe('a cluster in trouble', () => {
  const cluster = useCluster();
  const find = (name, timeout) => connect({ redis: cluster.redis.url, shards: [name], timeout });

  it("passes a frozen worker's job to one that was waiting, and ignores its late answer", async () => {
    const workers = [
      await cluster.start([{ name: 'frozen', data }]),
      await cluster.start([{ name: 'frozen', data }]),
    ];
    const rows = await find('frozen');
    const unbroken = JSON.stringify(await model(40).fit(rows));
    let longest = 0;
    let last = performance.now();
    const onProgress = async ({ iteration }) => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
      if (iteration === 1) await workers[0].failInNextJob('SIGSTOP');
      if (longest > 4000) workers[0].child.kill('SIGCONT');
    };
    expect(JSON.stringify(await model(40).fit(rows, { onProgress }))).to.equal(unbroken);
    expect(longest, 'the wait for its lock to run out').to.be.above(4000);
  });

  it('names a shard whose only worker dies in a job', async () => {
    const worker = await cluster.start([{ name: 'lonely', data }]);
    const fit = model().fit(
      await find('lonely', 1000),
      after(1, () => worker.failInNextJob('SIGKILL')),
    );
    await expectRejection(fit, 'BackendError', /No worker has served the shard 'lonely' for 1 s/);
  });

  it('waits past its timeout for a worker that is at work', async () => {
    const worker = await cluster.start([{ name: 'busy', data }]);
    const fit = model().fit(
      await find('busy', 1000),
      after(1, () => worker.failInNextJob(3000)),
    );
    expectSameFit(await fit, await model().fit(data), 1e-10);
  });

  it('refuses a worker that comes back with other rows', async () => {
    const worker = await cluster.start([{ name: 'changed', data }]);
    const replace = async () => {
      worker.close();
      expect(await once(worker.child, 'exit')).to.deep.equal([0, null]);
      await cluster.start([{ name: 'changed', data: slice(data, 1) }]);
    };
    const fit = model().fit(await find('changed'), after(1, replace));
    await expectRejection(fit, 'InputError', /shard 'changed' failed. It holds other rows/);
  });

  it('goes on when Redis restarts between iterations', async () => {
    await cluster.start([{ name: 'restart', data }]);
    const restart = async () => {
      await cluster.redis.stop();
      cluster.redis = await startRedis(cluster.redis.port);
    };
    const fitted = await model().fit(await find('restart'), after(2, restart));
    expectSameFit(fitted, await model().fit(data), 1e-10);
  });

  for (const kind of ['attachment', 'replies']) {
    it(`asks again when Redis loses a round's ${kind}`, async () => {
      const name = `lost ${kind}`;
      const wideRows = flatBlobs({ rows: 900, columns: 64, groups: 3 }).data;
      const worker = await cluster.start([{ name, data: wideRows }]);
      const rows = await find(name);
      const wide = () => new KMeans({ nClusters: 100, maxIter: 3, tol: 0 });
      const client = new Redis(cluster.redis.url);
      const keys = () => client.keys(`gpu-em:${kind}/*`);
      const dropInJob = async () => {
        while ((await client.llen(`gpu-em:${name}:active`)) === 0);
        expect(await client.del(await keys())).to.equal(1);
      };
      let dropped = Promise.resolve();
      const lose = async () => {
        await worker.failInNextJob(1000);
        dropped = dropInJob();
      };
      const fitted = await wide().fit(rows, after(1, lose));
      await dropped;
      expect(fitted.centers).to.deep.equal((await wide().fit(rows, quiet)).centers);
      expect(await keys(), 'what the fits left behind').to.deep.equal([]);
      client.disconnect();
    });
  }

  it('waits for a reply that is slow to arrive, and does not ask again', async () => {
    await cluster.start([{ name: 'far', data }]);
    let askings = 0;
    const proxy = createServer((driver) => {
      const redis = createConnection(cluster.redis.port, '127.0.0.1');
      for (const socket of [driver, redis]) socket.on('error', () => undefined);
      driver.on('data', (bytes) => (askings += Number(bytes.includes('"protocol"')))).pipe(redis);
      redis.on('data', async (bytes) => {
        redis.pause();
        if (bytes.includes('"answer"')) await setTimeout(1500);
        driver.write(bytes);
        redis.resume();
      });
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const redis = cluster.redis.url.replace(/\d+$/, proxy.address().port);
    const { rows } = await connect({ redis, shards: ['far'] }).finally(() => proxy.close());
    expect([rows, askings]).to.deep.equal([900, 1]);
  });

  it('gives a job its lifetime even if the driver is cut off as it adds it', async () => {
    const proxy = createServer((driver) => {
      const redis = createConnection(cluster.redis.port, '127.0.0.1');
      for (const socket of [driver, redis]) socket.on('error', () => undefined);
      redis.pipe(driver);
      driver.on('close', () => redis.end());
      driver.on('data', (bytes) => {
        if (!redis.writable) return;
        redis.write(bytes);
        if (!bytes.includes('protocol')) return;
        redis.end();
        proxy.close();
      });
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const redis = cluster.redis.url.replace(/\d+$/, proxy.address().port);
    await rejection(connect({ redis, shards: ['cut off'], timeout: 1000 }));
    const client = new Redis(cluster.redis.url);
    const jobs = await client.keys('gpu-em:cut off:*-*-*-*-*');
    const lifetimes = await Promise.all(jobs.map((key) => client.ttl(key)));
    client.disconnect();
    expect(lifetimes.map(Math.sign)).to.deep.equal([1]);
  });

  it("gives its last events a lifetime when a worker closes in a dead driver's job", async () => {
    const worker = await cluster.start([{ name: 'last', data }]);
    await worker.failInNextJob(500);
    const script = `require('gpu-em/cluster').connect({ redis: process.argv[1], shards: ['last'] })`;
    const driver = execFile(process.execPath, ['--eval', script, cluster.redis.url]);
    const client = new Redis(cluster.redis.url);
    while ((await client.llen('gpu-em:last:active')) === 0);
    driver.kill('SIGKILL');
    // Any other call on the shard does this as it ends.
    await client.del('gpu-em:last:events');
    worker.close();
    await once(worker.child, 'exit');
    const lifetime = await client.ttl('gpu-em:last:events');
    client.disconnect();
    expect(lifetime).to.be.within(500, 600);
  });

  it('asks again when Redis restarts in a job', async () => {
    const worker = await cluster.start([{ name: 'forgotten', data }]);
    const rows = await find('forgotten');
    let restarted = Promise.resolve();
    const restart = async () => {
      await worker.failInNextJob(1500);
      restarted = setTimeout(500).then(async () => {
        await cluster.redis.stop();
        cluster.redis = await startRedis(cluster.redis.port);
      });
    };
    const fitted = await model().fit(rows, after(2, restart));
    await restarted;
    expect(JSON.stringify(fitted)).to.equal(JSON.stringify(await model().fit(rows)));
  });

  it('lets a worker exit that closes long after Redis has gone', async () => {
    const worker = await cluster.start([{ name: 'orphan', data }]);
    await find('orphan');
    await cluster.redis.stop();
    // BullMQ gives up its wait for a job after 6 s, and connects anew.
    await setTimeout(7000);
    worker.close();
    const exit = once(worker.child, 'exit', { signal: AbortSignal.timeout(20_000) });
    const ending = await exit.finally(async () => (cluster.redis = await startRedis()));
    expect(ending).to.deep.equal([0, null]);
  });

  for (const signal of ['SIGSTOP', 'SIGKILL']) {
    it(`names a Redis that gets ${signal} in a fit, and still lets the script exit`, async () => {
      const worker = await cluster.start([{ name: signal, data }]);
      const options = { redis: cluster.redis.url, shards: [signal], timeout: 1500 };
      const script = `import { KMeans } from 'gpu-em'; import { connect } from 'gpu-em/cluster';
        const onProgress = () => process.kill(${cluster.redis.child.pid}, '${signal}');
        await new KMeans().fit(await connect(${JSON.stringify(options)}), { onProgress })
          .catch(({ message }) => console.log(message));`;
      const args = ['--input-type=module', '-e', script];
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
        timeout: 20_000,
      });
      expect(stdout).to.match(/^Redis at 127.0.0.1:\d+ failed: no answer for 1.5 s/);
      expect(stderr).to.equal('');
      await cluster.redis.stop();
      worker.close();
      expect(
        await once(worker.child, 'exit', { signal: AbortSignal.timeout(20_000) }),
      ).to.deep.equal([0, null]);
      const error = await rejection(find(signal));
      expect(error.message).to.match(/ECONNREFUSED/);
      cluster.redis = await startRedis();
    });
  }
});
