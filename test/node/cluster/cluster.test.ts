import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { inspect, promisify } from 'node:util';
import { expect } from 'chai';
import { Redis } from 'ioredis';
import {
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
  selectClusters,
} from '../../../src/index.js';
import { connect } from '../../../src/node/cluster/index.js';
import { PERMISSIONS } from '../../../src/node/cluster/redis.js';
import { useCluster } from '../../support/cluster.js';
import { KEYS, SHUFFLED, START } from '../../support/customers.js';
import { mixtureStart, quiet } from '../../support/data.js';
import { expectClose, expectRejection, rejection } from '../../support/expect.js';
import { everyFit, expectSameFit, SEEDED_FITS, slice, sortedBlobs } from '../../support/sources.js';

const ROWS = 18_000;
const { data, centers } = sortedBlobs(ROWS);
const sampleWeight = Float64Array.from({ length: ROWS }, (_, i) => i % 4);
const shard = (name, first, end) => ({
  name,
  data: slice(data, first, end),
  sampleWeight: sampleWeight.subarray(first, end),
  columnNames: ['x', 'y'],
});
const [a, b, c] = [shard('a', 0, 5000), shard('b', 5000, 5002), shard('c d', 5002, ROWS)];
const shards = ['a', 'b', 'c d'];

describe('a cluster of three worker processes', () => {
  const cluster = useCluster();
  const find = (options) => connect({ redis: cluster.redis.url, shards, ...options });
  const inMemory = (model) => model.fit(data, { sampleWeight, ...quiet });
  let first;
  let rows;
  before(async () => {
    const odd = [
      { name: 'wide', data: [[1, 2, 3]] },
      { name: 'swapped', data: [[1, 2]], columnNames: ['y', 'x'] },
    ];
    [first] = await Promise.all([
      cluster.start([a]),
      cluster.start([b, ...odd, { name: 'twin', data: [1, 2] }]),
      cluster.start([c, { name: 'twin', data: [1, 3] }]),
    ]);
    rows = await find();
  });

  for (const [title, Model, options] of [...everyFit(centers), ...SEEDED_FITS]) {
    it(`gives the in-memory result for ${title}`, async () => {
      const model = await new Model(options).fit(rows, quiet);
      expectSameFit(model, await inMemory(new Model({ ...options, backend: 'cpu' })), 1e-10);
      expect(model.backend).to.equal('cpu+cpu+cpu');
    });
  }

  it('chooses and standardizes the columns of records as in memory', async () => {
    const halves = [SHUFFLED.slice(0, 50), SHUFFLED.slice(50)];
    await cluster.start(halves.map((half, i) => ({ name: `half ${i}`, data: half })));
    const customers = await find({ shards: ['half 0', 'half 1'] });
    const options = { nComponents: 3, meansInit: START, columns: KEYS, standardize: true };
    const model = await new GaussianMixture(options).fit(customers);
    const expected = await new GaussianMixture(options).fit(SHUFFLED);
    expectClose(
      [model.means, await model.score(customers)],
      [expected.means, await expected.score(SHUFFLED)],
      1e-10,
    );
    const namesIn = async (some) =>
      (await new KMeans({ nClusters: 1 }).fit(some, quiet)).featureNames;
    expect([await namesIn(customers), await namesIn(rows)]).to.deep.equal([
      customers.columnNames,
      undefined,
    ]);
  });

  it('fits shards with missing cells, and compares numbers of clusters, as in memory', async () => {
    const missing = 'marginalize';
    const some = slice(data, 5700, 6300).data;
    // The second shard is complete.
    const whole = {
      data: some.map((value, at) => (at < 400 && at % 7 === 0 ? NaN : value)),
      columns: 2,
    };
    await cluster.start([
      { name: 'gaps', data: slice(whole, 0, 200), missing },
      { name: 'no gaps', data: slice(whole, 200) },
    ]);
    const remote = await find({ shards: ['gaps', 'no gaps'] });
    const options = { missing, standardize: true, maxIter: 2, tol: 0 };
    for (const model of [
      () => new GaussianMixture({ ...options, nComponents: 2 }),
      () => new FuzzyCMeans(options),
    ]) {
      expectSameFit(await model().fit(remote), await model().fit(whole), 1e-9);
    }
    const scores = async (table) => {
      const search = { ...options, nClusters: 2, nInit: 1, sampleSize: 300 };
      const [{ converged: _, ...figures }] = (await selectClusters(table, search)).results;
      return Object.values(figures);
    };
    expectClose(await scores(remote), await scores(whole), 1e-9);
    await expectRejection(new KMeans().fit(remote), 'InputError', /have missing cells/);
  });

  it('serves as a batch of partialFit', async () => {
    for (const [, Model, options] of everyFit(centers).filter((_, i) => i % 5 === 0)) {
      const [model, expected] = await Promise.all(
        [0, 1].map(() => new Model(options).fit(slice(data, 5000, 13_000), quiet)),
      );
      expectSameFit(
        await model.partialFit(rows),
        await expected.partialFit(data, { sampleWeight }),
        1e-10,
      );
    }
  });

  it('joins the levels of categorical columns, of which each shard has some', async () => {
    const records = SHUFFLED.map(({ age }, row) => ({
      age,
      plan: ['a', 'b', 'c'][(row % 2) + Number(row >= 50)],
    }));
    const categorical = ['plan'];
    const halves = [records.slice(0, 50), records.slice(50)];
    await cluster.start(halves.map((half, i) => ({ name: `plans ${i}`, data: half, categorical })));
    const remote = await find({ shards: ['plans 0', 'plans 1'] });
    const fit = (table) =>
      new GaussianMixture({ nComponents: 2, categorical, standardize: true }).fit(table);
    const [model, expected] = [await fit(remote), await fit(records)];
    expect(model.categories.plan.levels).to.deep.equal(['a', 'b', 'c']);
    const numbers = ({ means, categories }) => [means, categories.plan.probabilities];
    expectClose(numbers(model), numbers(expected), 1e-9);
  });

  it('seeds small shards as in memory, and scores them', async () => {
    const small = await find({ shards: ['a', 'b'] });
    const own = shard('', 0, 5002);
    const weighted = { sampleWeight: own.sampleWeight };
    const model = await new GaussianMixture({ nComponents: 2 }).fit(small);
    expectSameFit(
      model,
      await new GaussianMixture({ nComponents: 2 }).fit(own.data, weighted),
      1e-10,
    );
    expectClose(await model.icl(small), await model.icl(own.data, weighted), 1e-12);
  });

  it('describes itself, but not its password', () => {
    expect({ ...rows }).to.deep.equal({ shards, rows: ROWS, columns: 2, columnNames: ['x', 'y'] });
    expect(inspect(rows, { showHidden: true, depth: 9 })).to.not.contain('sesame');
  });

  it('lets a new driver resume from the last iteration of one that was killed', async () => {
    const options = {
      ...mixtureStart(
        [
          [0, 0],
          [1, 0],
          [0, 1],
        ],
        'full',
      ),
      maxIter: 6,
      tol: 0,
    };
    const script = `const { GaussianMixture } = require('gpu-em');
      const { connect } = require('gpu-em/cluster');
      const onProgress = async ({ iteration, parameters }) => {
        if (iteration < 2) return;
        require('fs').writeSync(1, JSON.stringify(await parameters()));
        setImmediate(() => process.kill(process.pid, 'SIGKILL'));
      };
      connect(${JSON.stringify({ redis: cluster.redis.url, shards })}).then((rows) =>
        new GaussianMixture(${JSON.stringify(options)}).fit(rows, {
          onProgress: (progress) => progress.iteration <= 2 && onProgress(progress),
        }));`;
    const { signal, stdout } = await rejection(
      promisify(execFile)(process.execPath, ['-e', script]),
    );
    expect(signal).to.equal('SIGKILL');
    const resumed = GaussianMixture.fromParameters(JSON.parse(stdout), {
      warmStart: true,
      maxIter: 4,
      tol: 0,
    });
    const unbroken = await new GaussianMixture(options).fit(rows);
    expect((await resumed.fit(await find())).toJSON().parameters).to.deep.equal(
      unbroken.toJSON().parameters,
    );
  });

  it('lets a script exit by itself', async () => {
    const script = `import { KMeans } from 'gpu-em'; import { connect } from 'gpu-em/cluster';
      const rows = await connect(${JSON.stringify({ redis: cluster.redis.url, shards })});
      console.log((await new KMeans({ nClusters: 3 }).fit(rows)).backend);`;
    const args = ['--input-type=module', '-e', script];
    const output = await promisify(execFile)(process.execPath, args, { timeout: 60_000 });
    expect(output).to.deep.equal({ stdout: 'cpu+cpu+cpu\n', stderr: '' });
  });

  it('serves two drivers at once, and leaves only what expires in Redis', async () => {
    const model = (nClusters) => new KMeans({ nClusters, maxIter: 25, tol: 0 });
    const both = await Promise.all([model(2).fit(rows), model(4).fit(rows)]);
    for (const fitted of both)
      expectSameFit(fitted, await inMemory(model(fitted.centers.length)), 1e-10);
    const client = new Redis(cluster.redis.url);
    const jobs = await client.keys('gpu-em:b:*-*-*-*-*');
    const lifetimes = await Promise.all(jobs.map((key) => client.ttl(key)));
    const events = await client.xlen('gpu-em:b:events');
    client.disconnect();
    expect(jobs.length, 'jobs of the killed driver').to.be.at.most(1);
    expect([events, lifetimes.filter((seconds) => seconds === -1)]).to.deep.equal([0, []]);
  });

  it('gives a job and its events a lifetime while they are in use', async () => {
    const client = new Redis(cluster.redis.url);
    const lifetimes = [];
    const onProgress = async () => lifetimes.push(await client.ttl('gpu-em:a:events'));
    await new KMeans({ nClusters: 3, maxIter: 2, tol: 0 }).fit(rows, { onProgress, ...quiet });

    const waiting = rejection(find({ shards: ['nobody'], timeout: 300 }));
    let jobs = [];
    while (jobs.length === 0) jobs = await client.keys('gpu-em:nobody:*-*-*-*-*');
    let seconds = -1;
    while (seconds === -1) seconds = await client.ttl(jobs[0]);
    await waiting;
    client.disconnect();
    for (const lifetime of [seconds, ...lifetimes]) expect(lifetime).to.be.within(500, 600);
  });

  it('sends long arrays once for all shards, keeps one round, and then deletes it', async () => {
    const client = new Redis(cluster.redis.url);
    const before = await client.keys('gpu-em:*/*');
    const added = async () =>
      (await client.keys('gpu-em:*/*')).filter((key) => !before.includes(key)).sort();
    const seen = [];
    const onProgress = async () => {
      const keys = await added();
      const lifetimes = await Promise.all(keys.map((key) => client.ttl(key)));
      seen.push([lifetimes.map((seconds) => seconds > 500), await client.xlen(keys.at(-1))]);
    };
    const centersInit = Array.from({ length: 300 }, (_, i) => [
      ...slice(data, 60 * i).data.subarray(0, 2),
    ]);
    const model = new FuzzyCMeans({ nClusters: 300, centersInit, maxIter: 3, tol: 0 });
    await model.fit(rows, { onProgress, ...quiet });
    const left = await added();
    client.disconnect();
    expect(seen.at(-1)).to.deep.equal([[true, true], shards.length]);
    expect(left).to.deep.equal([]);
  });

  it("names the permission that Redis's user lacks, and needs only those of the manual", async () => {
    const client = new Redis(cluster.redis.url);
    const [, rules] = /ACL SETUSER gpu-em (.*)/.exec(readFileSync('docs/scaling.md', 'utf8'));
    await client.acl('SETUSER', 'enough', ...rules.split(' '));
    await client.acl('SETUSER', 'short', ...rules.split(' '), '-info');
    client.disconnect();
    const as = (user) => `redis://${user}:password@127.0.0.1:${cluster.redis.port}`;
    expect(rules).to.contain(PERMISSIONS);
    await expectRejection(find({ redis: as('short') }), 'BackendError', /'info'.*that permission/);

    await cluster.start([{ name: 'limited', data: [1, 3] }], { redis: as('enough') });
    const limited = await find({ redis: as('enough'), shards: ['limited'] });
    expect((await new KMeans({ nClusters: 1 }).fit(limited)).centers).to.deep.equal([[2]]);
  });

  it('stops at an abort while it waits for many shards, and withdraws their jobs', async () => {
    const names = Array.from({ length: 12 }, (_, i) => `absent${i}`);
    const controller = new AbortController();
    const waiting = rejection(find({ shards: names, signal: controller.signal }));
    const client = new Redis(cluster.redis.url);
    const queued = async () => (await client.keys('gpu-em:absent*:wait')).length;
    while ((await queued()) < names.length);
    controller.abort();
    expect([(await waiting).name, await queued()]).to.deep.equal(['AbortError', 0]);
    client.disconnect();
  });

  it('stops at an abort in a fit, and leaves no job behind', async () => {
    const endless = new KMeans({ nClusters: 3, maxIter: 1e9, tol: 0 });
    const client = new Redis(cluster.redis.url);
    const jobs = async () => [
      ...(await client.keys('gpu-em:?:*-*-*-*-*')),
      ...(await client.keys('gpu-em:*/*')),
    ];
    const before = await jobs();
    for (const milliseconds of [100, 103, 106, 109]) {
      const signal = AbortSignal.timeout(milliseconds);
      expect((await rejection(endless.fit(rows, { signal }))).name).to.equal('TimeoutError');
    }
    // A worker takes its jobs in order, so after this fit it has ended the withdrawn ones.
    await new KMeans({ nClusters: 1 }).fit(rows);
    const left = await jobs();
    client.disconnect();
    expect(before).to.include.members(left);
  });

  it('names every shard that nobody serves', () =>
    expectRejection(
      find({ shards: ['x', 'a', 'y'], timeout: 700 }),
      'BackendError',
      /the shards 'x', 'y' for 0.7 s/,
    ));

  it('refuses shards that do not belong together', async () => {
    const refused = (names, message) =>
      expectRejection(find({ shards: names }), 'InputError', message);
    await refused(['a', 'a'], /'a' is listed twice/);
    await refused(['a', 'wide'], /'a' has 2 columns, but shard 'wide' has 3/);
    await refused(['a', 'swapped'], /"x" as column 0, but shard 'swapped' has "y"/);
    await refused(['twin'], /different rows under the shard name 'twin'/);
    await refused(['data/a.csv'], /a name, not a path/);
  });

  it('refuses what it cannot do', async () => {
    const refused = (call, message) => expectRejection(call, 'InputError', message);
    await refused(new KMeans().fitPredict(rows), /no result for each row/);
    await refused(new KMeans().fit(rows, { sampleWeight }), /weights stay with its rows/);
    await refused(new KMeans({ backend: 'webgpu' }).fit(rows), /'a' is on cpu/);
    await refused(new MeanShift().fit(rows), /needs all rows in memory/);
    await refused(new FuzzyCMeans({ metric: 'manhattan' }).fit(rows), /needs all rows in memory/);
  });

  it("gives a killed worker's job to another that holds the shard, and counts it once", async () => {
    const model = () =>
      new GaussianMixture({ ...mixtureStart(centers, 'diag'), maxIter: 4, tol: 0 });
    const unbroken = JSON.stringify(await model().fit(rows));
    const standIn = once(first.child, 'exit').then(() => cluster.start([a]));
    const onProgress = ({ iteration }) => iteration === 2 && first.failInNextJob('SIGKILL');
    expect(JSON.stringify(await model().fit(rows, { onProgress }))).to.equal(unbroken);
    expect(first.child.signalCode).to.equal('SIGKILL');
    await standIn;
  });
});
