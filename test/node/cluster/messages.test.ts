import { once } from 'node:events';
import { createServer } from 'node:net';
import { inspect } from 'node:util';
import { Worker } from 'bullmq';
import { expect } from 'chai';
import { Redis } from 'ioredis';
import { Task } from '../../../src/core/task.js';
import { KMeans } from '../../../src/index.js';
import { HeldShard } from '../../../src/node/cluster/held-shard.js';
import { connect, serve } from '../../../src/node/cluster/index.js';
import { fromBytes, pack, toBytes, unpack } from '../../../src/node/cluster/packing.js';
import { repliesKey } from '../../../src/node/cluster/redis.js';
import { PROTOCOL } from '../../../src/node/cluster/wire.js';
import { useCluster } from '../../support/cluster.js';
import { expectRejection, rejection } from '../../support/expect.js';

const hold = () => HeldShard.of({ name: 'a', data: [1, 2, 6] }, 'cpu', new Task());

function overTheWire(value) {
  const { message, attachment } = pack(value);
  return unpack({ message: JSON.parse(JSON.stringify(message)), attachment });
}

describe('a packed message', () => {
  const long = Float64Array.from({ length: 5000 }, (_, i) => (i % 7 ? Math.sin(i) : -Infinity));
  const value = { short: Float64Array.of(-0, NaN), parts: [long.subarray(3), { long }], count: 2 };

  it('keeps the bits of short and long arrays, and only the short ones as text', () => {
    expect(overTheWire(value)).to.deep.equal(value);
    expect(JSON.stringify(pack(value).message).length).to.be.below(300);
  });

  it('keeps them in one run of bytes too, and gives null for other bytes', () => {
    const reply = { ...value, none: new Float64Array(0), text: 'two\nlines' };
    expect(fromBytes(toBytes(reply))).to.deep.equal(reply);
    for (const text of ['', '{}', 'no JSON\n']) expect(fromBytes(Buffer.from(text))).to.equal(null);
  });

  it('gives null for an array whose bytes are cut short', () => {
    const { message, attachment } = pack(value);
    const { parts } = unpack({ message, attachment: attachment.subarray(0, -1) });
    expect(parts).to.deep.equal([long.subarray(3), { long: null }]);
  });
});

describe("a worker's reply", () => {
  const job = { count: 1, columns: 1, centers: Float64Array.of(2) };
  async function replyTo(changes, protocol = PROTOCOL) {
    const shard = await hold();
    const { digest, frame } = shard.description;
    const order = { question: 'lloyd', digest, frame, job, ...changes };
    return shard.reply(overTheWire({ protocol, order }));
  }

  it('holds the sums for a sound message', async () => {
    const [weight, deviation, objective] = [3, 3, 17].map((sum) => Float64Array.of(sum));
    expect(await replyTo({})).to.deep.equal({
      backend: 'cpu',
      float32: false,
      answer: { weight, deviation, objective },
    });
  });

  it('is an error, with no stack, for any other', async () => {
    expect((await replyTo({}, PROTOCOL + 1)).error).to.match(/wrong protocol.*one version/);
    for (const [changes, message] of [
      [{ question: 'constructor' }, /does not know the question/],
      [{ path: '/a.csv' }, /unknown field/],
      [{ digest: '0'.repeat(64) }, /other rows/],
      [{ frame: null }, /wrong shape/],
      [{ job: { ...job, count: 2 } }, /wrong centers/],
      [{ job: { ...job, count: 1e9 } }, /wrong count/],
      [{ job: { ...job, columns: 2 } }, /wrong columns/],
      [{ job: { ...job, centers: Float64Array.of(NaN) } }, /wrong centers/],
    ]) {
      const reply = await replyTo(changes);
      expect(reply).to.have.all.keys('error', 'isInput');
      expect(reply.error).to.match(message);
    }
  });
});

describe('an end of a cluster', () => {
  const cluster = useCluster();

  it('refuses an answer of the wrong size', async () => {
    const shard = await hold();
    const connection = new Redis(cluster.redis.url, { maxRetriesPerRequest: null });
    const faulty = async ({ id, data }) => {
      const reply = await shard.reply(unpack(data));
      if (data.message.order) reply.answer.weight = new Float64Array(2);
      await connection.xadd(repliesKey(data.mailbox), '*', id, toBytes(reply));
    };
    const worker = new Worker('a', faulty, {
      connection,
      prefix: 'gpu-em',
      name: shard.description.digest,
    });
    try {
      const rows = await connect({ redis: cluster.redis.url, shards: ['a'] });
      const fit = new KMeans({ nClusters: 1, centersInit: [[0]] }).fit(rows);
      await expectRejection(
        fit,
        'BackendError',
        /shard 'a' sent a reply with a wrong answer.weight/,
      );
    } finally {
      await worker.close();
      connection.disconnect();
    }
  });

  it('gives up on a worker that ends its jobs without replying', async () => {
    const connection = new Redis(cluster.redis.url, { maxRetriesPerRequest: null });
    const worker = new Worker('mute', async () => 'done', { connection, prefix: 'gpu-em' });
    try {
      const finding = connect({ redis: cluster.redis.url, shards: ['mute'] });
      await expectRejection(finding, 'BackendError', /'mute' keep getting lost. Run one version/);
    } finally {
      await worker.close();
      connection.disconnect();
    }
  });

  it('keeps passwords out of its errors', async () => {
    const place = `127.0.0.1:${cluster.redis.port}`;
    for (const [options, message] of [
      [
        { redis: `redis://:secret@${place}`, shards: ['a'] },
        /^Redis at 127.0.0.1:\d+ failed: WRONGPASS/,
      ],
      [{ redis: `redis://:secret#1@${place}`, shards: ['a'] }, /percent-encoded/],
      [{ redis: `redis://:secret%@${place}`, shards: ['a'] }, /percent-encoded/],
      [{ redis: `secret@${place}`, shards: ['a'] }, /must be a URL/],
      [{ shards: ['a'] }, /redis/],
      [`redis://:secret@${place}`, /expected options/],
    ]) {
      const error = await rejection(connect(options));
      expect(error.message).to.match(message);
      expect(inspect(error)).to.not.contain('secret');
    }
  });

  it('names a server that is silent, or gone', async () => {
    const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const redis = { host: '127.0.0.1', port: server.address().port };
    await expectRejection(
      connect({ redis, shards: ['a'], timeout: 200 }),
      'BackendError',
      /no answer for 0.2 s/,
    );
    await new Promise((resolve) => server.close(resolve));
    await expectRejection(connect({ redis, shards: ['a'] }), 'BackendError', /ECONNREFUSED/);
  });

  it('says which shard to serve is unsound', async () => {
    const serving = (shard) =>
      serve({ redis: cluster.redis.url, shards: [{ name: 'b', ...shard }] });
    await expectRejection(
      serving({ data: [[1, NaN]] }),
      'InputError',
      /^Shard 'b': .*NaN at row 0/,
    );
    await expectRejection(
      serving({ data: [1], columnNames: [] }),
      'InputError',
      /1 column, but 0 names/,
    );
  });
});
