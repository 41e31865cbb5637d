import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';

const PASSWORD = 'open sesame/42';

async function end(child) {
  if (child.exitCode !== null || child.signalCode) return;
  child.kill('SIGKILL');
  await once(child, 'exit');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A redis-server of our own, with a password, on loopback. */
export async function startRedis(port?: number) {
  port ??= await freePort();
  const args = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
  const child = spawn('redis-server', args.map(String), { cwd: tmpdir() });
  await new Promise((resolve, reject) => {
    let log = '';
    child.stdout.on('data', (text) => /Ready to accept/.test((log += text)) && resolve());
    child.on('error', () => reject(new Error('Install Redis: apt-get install redis-server')));
    child.on('exit', () => reject(new Error(`redis-server ended: ${log}`)));
  });
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  return { url, port, child, stop: () => end(child) };
}

/** A process that serves `options.shards` from the built package. */
export async function startWorker(options) {
  const script = new URL('cluster-worker.js', import.meta.url);
  const child = fork(script, { serialization: 'advanced', execArgv: [] });
  const tell = (message) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new Error('The worker ended.'));
      child.once('exit', fail).send(message);
      child.once('message', (usage) => {
        child.off('exit', fail);
        resolve(usage);
      });
    });
  await tell({ options });
  return {
    child,
    /** Once it has taken its next job, it sends itself this signal, or waits this many milliseconds. */
    failInNextJob: (fault) => tell({ fault }),
    cpuUsage: () => tell({}),
    close: () => child.send({ close: true }),
    stop: () => end(child),
  };
}

/** Hooks for a suite: `cluster.redis` runs throughout, and `cluster.start`'s workers until its end. */
export function useCluster() {
  const workers = [];
  const cluster = {
    async start(shards, options = {}) {
      const worker = await startWorker({
        redis: cluster.redis.url,
        shards,
        backend: 'cpu',
        ...options,
      });
      workers.push(worker);
      return worker;
    },
  };
  before(async () => {
    cluster.redis = await startRedis();
  });
  after(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    await cluster.redis?.stop();
  });
  return cluster;
}
