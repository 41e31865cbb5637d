import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import type { Schema } from '../../core/schema.js';
import { BackendError, InputError, messageOf } from '../library.js';
import type { Mailbox } from './mailbox.js';
import { fromBytes, type Packed, pack } from './packing.js';
import { type Connection, PREFIX, within } from './redis.js';
import {
  type Answered,
  decode,
  type Envelope,
  PROTOCOL,
  type Reply,
  replySchema,
  type ShardRequest,
} from './wire.js';

/** How often a driver looks after a job that has not ended. */
const LOOK_MILLISECONDS = 500;

/** A driver removes each job that has failed. These bounds are for drivers that died first. */
const LEFT_BEHIND = { count: 16, age: 3600 };

/** BullMQ always writes events, though nobody reads them. */
const MOST_EVENTS = 32;

/** A job or its reply is lost if Redis restarts. So many losses are no accident. */
const MOST_ASKINGS = 6;

interface Ending {
  readonly bytes?: Buffer;
  readonly failedReason?: string;
}

/** The driver's end of one shard's queue. */
export class ShardQueue {
  private readonly queue: Queue;
  /** For each open job, what ends the wait for it. */
  private readonly jobs = new Map<string, (ending: Ending) => void>();

  constructor(
    private readonly connection: Connection,
    private readonly mailbox: Mailbox,
    readonly name: string,
    private readonly timeout: number,
  ) {
    const { bullmq, client } = connection;
    this.queue = new bullmq.Queue(name, {
      connection: client,
      prefix: PREFIX,
      streams: { events: { maxLen: MOST_EVENTS } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: LEFT_BEHIND },
    });
    // Trouble that lasts shows as a job that does not end.
    this.queue.on('error', () => undefined);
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
    const { bytes, failedReason } = await this.run(pack({ protocol: PROTOCOL, ...request }));
    const worker = `The worker of shard '${this.name}'`;
    if (!bytes) throw new BackendError(`${worker} failed: ${failedReason}. See its output.`);
    let reply: Reply<Answer>;
    try {
      reply = decode(replySchema(schema), fromBytes(bytes));
    } catch (error) {
      throw new BackendError(
        `${worker} sent a reply with ${messageOf(error)}. Run one version of gpu-em everywhere.`,
      );
    }
    if ('answer' in reply) return reply;
    throw new (reply.isInput ? InputError : BackendError)(`${worker} failed. ${reply.error}`);
  }

  /** Withdraws the open jobs, and deletes the events. */
  async close(): Promise<void> {
    const { queue, connection } = this;
    const removals = [...this.jobs].map(([id, end]) => {
      end({ failedReason: 'its job was withdrawn' });
      this.mailbox.forget(id);
      return this.withdraw(id);
    });
    await Promise.all(removals);
    await Promise.allSettled([connection.client.del(queue.toKey('events'))]);
    await queue.close();
  }

  private renew(id: string): Promise<void> {
    return this.connection.expire(this.queue.toKey('events'), this.queue.toKey(id));
  }

  /** Adding a job that Redis has already does nothing. */
  private async add(id: string, { message, attachment }: Packed): Promise<void> {
    const { queue, mailbox } = this;
    await queue.waitUntilReady();
    if (!mailbox.awaits(id)) return;
    // One connection keeps its commands in order: the attachment, the job, and then its lifetime.
    const renewed = this.renew(id);
    const attached = attachment && mailbox.attach(attachment);
    const data: Envelope = { message, attachment: attached?.id, mailbox: mailbox.id };
    await Promise.all([renewed, attached?.stored, queue.add('request', data, { jobId: id })]);
  }

  private async run(request: Packed): Promise<Ending> {
    const { mailbox, connection } = this;
    const id = randomUUID();
    let ending: Ending | undefined;
    try {
      const ended = new Promise<Ending>((resolve, reject) => {
        this.jobs.set(id, resolve);
        Promise.all([
          mailbox.expect(id, (bytes) => resolve({ bytes })),
          this.add(id, request),
        ]).catch((error: unknown) => reject(connection.failure(error)));
      });
      ending = await this.waitFor(id, request, ended);
      return ending;
    } finally {
      mailbox.forget(id);
      // A job that is answered removes itself.
      if (ending?.bytes) this.jobs.delete(id);
      else void this.withdraw(id);
    }
  }

  /** Waits for as long as some worker is at work on the shard, and otherwise for `timeout`. */
  private async waitFor(id: string, request: Packed, ended: Promise<Ending>): Promise<Ending> {
    const { timeout } = this;
    for (let lastServed = performance.now(), askings = 1; ; ) {
      const ending = await within(Math.min(LOOK_MILLISECONDS, timeout), ended);
      if (ending) return ending;
      const look = this.look(id, request).catch((error: unknown) => {
        throw this.connection.failure(error);
      });
      const seen = await within(timeout, Promise.race([ended, look]));
      if (!seen) throw this.connection.silence(timeout);
      if (typeof seen === 'object') return seen;
      if (seen === 'lost' && ++askings > MOST_ASKINGS) {
        throw new BackendError(
          `The answers of shard '${this.name}' keep getting lost. Run one version of gpu-em ` +
            "everywhere, and set Redis's maxmemory-policy to noeviction.",
        );
      }
      if (seen !== 'unserved') lastServed = performance.now();
      if (performance.now() - lastServed >= timeout) throw new Unserved([this.name], timeout);
    }
  }

  /** A job's lock is BullMQ's sign of life: only a running worker renews it. */
  private async look(
    id: string,
    request: Packed,
  ): Promise<Ending | 'served' | 'unserved' | 'lost'> {
    const { queue, connection, mailbox } = this;
    const state = await queue.getJobState(id);
    if (state === 'unknown') {
      // Its reply may be on the way. If not, asking again changes nothing on a worker.
      await mailbox.catchUp();
      await mailbox.restore();
      await this.add(id, request);
      return 'lost';
    }
    await Promise.all([this.renew(id), mailbox.renew()]);
    if (state === 'failed') return (await queue.getJob(id)) ?? 'unserved';
    const locks = (await queue.getRanges(['active'])).map((job) => `${queue.toKey(job)}:lock`);
    return locks.length > 0 && (await connection.client.exists(locks)) > 0 ? 'served' : 'unserved';
  }

  /** A running job cannot be removed, but its data can. */
  private async withdraw(id: string): Promise<void> {
    const { queue, connection } = this;
    await Promise.allSettled([connection.client.hdel(queue.toKey(id), 'data'), queue.remove(id)]);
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
