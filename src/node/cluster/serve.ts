import type { Job, Worker } from 'bullmq';
import { Task } from '../library.js';
import { HeldShard } from './held-shard.js';
import { checkServe, DEFAULT_TIMEOUT, type ServeOptions } from './options.js';
import { toBytes, unpack } from './packing.js';
import { attachmentKey, Connection, PREFIX, repliesKey } from './redis.js';
import { isEnvelope, type Reply } from './wire.js';

/** A shard that is being served. */
export interface ServedShard {
  readonly name: string;
  readonly rows: number;
  readonly columns: number;
  /** Where its rows are. */
  readonly backend: string;
}

/** A running worker. It keeps the process alive until `close`. */
export interface Server {
  readonly shards: readonly ServedShard[];
  /** Finishes the jobs in hand, leaves the queues, and frees the shards. */
  close(): Promise<void>;
}

/**
 * A dead worker's job goes back to its queue once its lock has run out, and a check has seen that.
 * BullMQ's defaults would take a minute over it, and allow it only once.
 */
const FAILOVER = {
  lockDuration: 5000,
  stalledInterval: 1000,
  maxStalledCount: 5,
  runRetryDelay: 1000,
};

/** A worker sets its events' lifetime once it has been idle this long, which saves each quick job a trip. */
const REST_MILLISECONDS = 20;

/** A job that names no mailbox can be answered only by its own result. */
const NO_ENVELOPE: Reply<never> = {
  error: 'It was sent a job of a wrong shape. Run one version of gpu-em everywhere.',
  isInput: false,
};

function warnOnConsole({ message }: Error): void {
  console.warn(`gpu-em (worker): ${message}`);
}

function startWorker(connection: Connection, shard: HeldShard): Worker {
  const { bullmq, client } = connection;
  async function answer({ id = '', data }: Job<unknown>): Promise<Reply<never> | undefined> {
    if (!isEnvelope(data)) return NO_ENVELOPE;
    const attachment = data.attachment
      ? await client.getBuffer(attachmentKey(data.attachment))
      : undefined;
    // If the driver still wants an answer, it asks again.
    if (attachment === null) return undefined;
    const reply = toBytes(await shard.reply(unpack({ message: data.message, attachment })));
    // The reply leaves at once, so that the driver's update overlaps with the job's end.
    client
      .xadd(repliesKey(data.mailbox), 'NOMKSTREAM', '*', id, reply)
      .catch((error: Error) => worker.emit('error', error));
    return undefined;
  }
  const worker = new bullmq.Worker(shard.name, answer, {
    connection: client,
    prefix: PREFIX,
    // Lets a driver see whether a shard's workers agree.
    name: shard.description.digest,
    // A job that has expired in the queue has lost its own options.
    removeOnComplete: { count: 0 },
    ...FAILOVER,
  });
  // A driver may have deleted the events meanwhile, and new ones have no lifetime yet.
  let resting: NodeJS.Timeout | undefined;
  return worker.on('completed', () => {
    clearTimeout(resting);
    const expire = (): void =>
      void connection.expire(worker.toKey('events')).catch(() => undefined);
    resting = setTimeout(expire, REST_MILLISECONDS);
  });
}

/** Puts shards on this machine's device, and answers the drivers that ask about them through Redis. */
export async function serve(options: ServeOptions): Promise<Server> {
  const { redis, shards, backend, signal, onError = warnOnConsole } = checkServe(options);
  const task = new Task(signal);
  const connection = await Connection.open(redis, DEFAULT_TIMEOUT, task);
  const held: HeldShard[] = [];
  const workers: Worker[] = [];
  // Every connection reports each of its attempts to reconnect.
  const reported = new Set<string>();
  connection.client.on('ready', () => reported.clear());
  const report = (error: Error): void => {
    const failure = connection.failure(error);
    if (!reported.has(failure.message)) onError(failure);
    reported.add(failure.message);
  };
  const close = async (): Promise<void> => {
    // Without Redis, a gentle close would never end.
    const force = !(await connection.answers());
    await Promise.all(workers.map((worker) => worker.close(force)));
    if (!force)
      await Promise.allSettled(workers.map((worker) => connection.expire(worker.toKey('events'))));
    connection.end();
    for (const shard of held) shard.release();
  };
  try {
    const served: ServedShard[] = [];
    for (const given of shards) {
      const shard = await HeldShard.of(given, backend, task);
      held.push(shard);
      const { summary, backend: device } = await shard.load();
      served.push({
        name: shard.name,
        rows: summary.rows,
        columns: summary.columns,
        backend: device.name,
      });
    }
    workers.push(...held.map((shard) => startWorker(connection, shard).on('error', report)));
    await task.unlessAborted(Promise.all(workers.map((worker) => worker.waitUntilReady())));
    return { shards: served, close };
  } catch (error) {
    await close();
    throw error;
  }
}
