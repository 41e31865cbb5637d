import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue, QueueEvents } from 'bullmq';
import type { Schema } from '../../core/schema.js';
import { BackendError, InputError, messageOf } from '../library.js';
import { Attachments } from './attachments.js';
import { hasAttachment, type Packed, pack } from './packing.js';
import { type Connection, PREFIX, QUICK_JOB_MILLISECONDS, within } from './redis.js';
import {
  type Answered,
  decode,
  PROTOCOL,
  type Reply,
  replySchema,
  type ShardRequest,
} from './wire.js';

/** How often a driver looks after a job that has not ended. */
const LOOK_MILLISECONDS = 500;

/** A driver removes each job that has failed. These bounds are for drivers that died first. */
const LEFT_BEHIND = { count: 16, age: 3600 };

/** Events hold whole answers, so few are kept. A driver that misses one asks again at its next look. */
const MOST_EVENTS = 32;

/** A job gives no answer if Redis lost its attachments in a restart. So many losses are no accident. */
const MOST_ASKINGS = 3;

interface Ending {
  readonly returnvalue?: unknown;
  readonly failedReason?: string;
}

/** The driver's end of one shard's queue. */
export class ShardQueue {
  private readonly queue: Queue;
  private readonly events: QueueEvents;
  /** For each open job, what ends the wait for it. */
  private readonly jobs = new Map<string, (ending: Ending) => void>();

  constructor(
    private readonly connection: Connection,
    readonly name: string,
    private readonly timeout: number,
  ) {
    const { bullmq, client } = connection;
    const options = { connection: client, prefix: PREFIX };
    this.queue = new bullmq.Queue(name, {
      ...options,
      streams: { events: { maxLen: MOST_EVENTS } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: LEFT_BEHIND },
    });
    // From the start, since a job may end before the first read.
    this.events = new bullmq.QueueEvents(name, {
      ...options,
      lastEventId: '0',
      blockingTimeout: 1000,
    });
    // Trouble that lasts shows as a job that does not end.
    this.queue.on('error', () => undefined);
    this.events.on('error', () => undefined);
  }

  /** The digests of the rows that its workers hold. None, if Redis does not list its clients. */
  async digests(): Promise<Set<string>> {
    const workers = await within(this.timeout, this.queue.getWorkers()).catch(() => undefined);
    const database = String(this.connection.client.options.db ?? 0);
    const own = (workers ?? []).filter(({ db }) => db === database);
    return new Set(own.map(({ rawname }) => rawname.split(':w:')[1]));
  }

  /** One job, and so one answer, however many workers begin it. */
  async request<Answer>(schema: Schema<Answer>, request?: ShardRequest): Promise<Answered<Answer>> {
    const { returnvalue, failedReason } = await this.ask(pack({ protocol: PROTOCOL, ...request }));
    const worker = `The worker of shard '${this.name}'`;
    if (failedReason) throw new BackendError(`${worker} failed: ${failedReason}. See its output.`);
    let reply: Reply<Answer>;
    try {
      reply = decode(replySchema(schema), returnvalue);
    } catch (error) {
      throw new BackendError(
        `${worker} sent a reply with ${messageOf(error)}. Run one version of gpu-em everywhere.`,
      );
    }
    if ('answer' in reply) return reply;
    throw new (reply.isInput ? InputError : BackendError)(`${worker} failed. ${reply.error}`);
  }

  /** Withdraws the open jobs, and deletes the events, whose answers hold rows. */
  async close(): Promise<void> {
    const { queue, connection } = this;
    const removals = [...this.jobs].map(([id, end]) => {
      end({ failedReason: 'its job was withdrawn' });
      return this.withdraw(id);
    });
    const deleted = Promise.all(removals).then(() => connection.client.del(queue.toKey('events')));
    await Promise.allSettled([deleted, this.events.close()]);
    await queue.close();
  }

  private attachmentsOf(id: string): Attachments {
    return new Attachments(this.connection.client, this.queue.toKey(id));
  }

  /** Adding a job that Redis has already does nothing. */
  private async add(id: string, request: Packed): Promise<void> {
    const { queue, connection } = this;
    await queue.waitUntilReady();
    // One connection keeps its commands in order: the attachment, the job, and then its lifetime.
    await Promise.all([
      connection.expire(queue, queue.toKey(id)),
      this.attachmentsOf(id).put('request', request),
      queue.add('request', request.message, { jobId: id }),
    ]);
  }

  private async ask(request: Packed): Promise<Ending> {
    for (let askings = 0; askings < MOST_ASKINGS; askings++) {
      const ending = await this.run(request);
      if (ending.returnvalue || ending.failedReason) return ending;
    }
    throw new BackendError(
      `Redis keeps losing the jobs of shard '${this.name}'. Set its maxmemory-policy to noeviction.`,
    );
  }

  private async run(request: Packed): Promise<Ending> {
    const id = randomUUID();
    // A job that completes removes itself, but not its attachments.
    let leavesKeys = true;
    const names = [`completed:${id}`, `failed:${id}`];
    const events: EventEmitter = this.events;
    try {
      const ended = new Promise<Ending>((resolve, reject) => {
        this.jobs.set(id, resolve);
        for (const name of names) events.once(name, resolve);
        this.add(id, request).catch((error: unknown) => reject(this.connection.failure(error)));
      });
      const { returnvalue, failedReason } = await this.waitFor(id, request, ended);
      leavesKeys = !returnvalue || [request.message, returnvalue].some(hasAttachment);
      return { returnvalue: await this.open(id, returnvalue), failedReason };
    } finally {
      for (const name of names) events.removeAllListeners(name);
      if (leavesKeys) void this.remove(id);
      else this.jobs.delete(id);
    }
  }

  private async open(id: string, message: unknown): Promise<unknown> {
    const { connection, timeout } = this;
    const opening = this.attachmentsOf(id)
      .open('reply', message)
      .catch((error: unknown) => {
        throw connection.failure(error);
      });
    const opened = await within(timeout, Promise.all([opening]));
    if (!opened) throw connection.silence(timeout);
    return opened[0];
  }

  /** Waits for as long as some worker is at work on the shard, and otherwise for `timeout`. */
  private async waitFor(id: string, request: Packed, ended: Promise<Ending>): Promise<Ending> {
    const { timeout } = this;
    for (let lastServed = performance.now(); ; ) {
      const ending = await within(Math.min(LOOK_MILLISECONDS, timeout), ended);
      if (ending) return ending;
      const look = this.look(id, request).catch((error: unknown) => {
        throw this.connection.failure(error);
      });
      const seen = await within(timeout, Promise.race([ended, look]));
      if (!seen) throw this.connection.silence(timeout);
      if (typeof seen === 'object') return seen;
      if (seen === 'served') lastServed = performance.now();
      if (performance.now() - lastServed >= timeout) throw new Unserved([this.name], timeout);
    }
  }

  /** A job's lock is BullMQ's sign of life: only a running worker renews it. */
  private async look(id: string, request: Packed): Promise<Ending | 'served' | 'unserved'> {
    const { queue, connection } = this;
    const state = await queue.getJobState(id);
    const isAwaited = this.events.listenerCount(`completed:${id}`) > 0;
    // Redis has restarted, or the job's event was missed. Asking again changes nothing on a worker.
    if (state === 'unknown' && isAwaited) await this.add(id, request);
    else await connection.expire(queue, queue.toKey(id), this.attachmentsOf(id).keyOf('request'));
    if (state === 'failed') return (await queue.getJob(id)) ?? 'unserved';
    const locks = (await queue.getRanges(['active'])).map((job) => `${queue.toKey(job)}:lock`);
    return locks.length > 0 && (await connection.client.exists(locks)) > 0 ? 'served' : 'unserved';
  }

  /** A running job cannot be removed. If it is slow, its worker sees that the data has gone. */
  private async withdraw(id: string): Promise<void> {
    const { queue, connection } = this;
    await connection.client.hdel(queue.toKey(id), 'data');
    if (!(await queue.remove(id))) await sleep(4 * QUICK_JOB_MILLISECONDS);
    await this.remove(id);
  }

  /** The job goes first, so that a late worker sees that it must delete what it attaches. */
  private async remove(id: string): Promise<void> {
    await this.queue.remove(id).catch(() => undefined);
    await Promise.allSettled([this.attachmentsOf(id).delete()]);
    this.jobs.delete(id);
  }
}

export class Unserved extends BackendError {
  constructor(
    readonly shards: readonly string[],
    timeout: number,
  ) {
    const names = `shard${shards.length > 1 ? 's' : ''} '${shards.join("', '")}'`;
    super(
      `No worker has served the ${names} for ${timeout / 1000} s. Start one on the same Redis, ` +
        'check the name, or raise timeout.',
    );
  }
}
