import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as Bullmq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { BackendError, InputError, messageOf, type Task } from '../library.js';
import type { RedisChoice } from './options.js';

/** Of every key. */
export const PREFIX = 'gpu-em';

/** As the rules of Redis's `ACL SETUSER`. */
export const PERMISSIONS = `~${PREFIX}:* +@all -@dangerous +info +client|list`;

/** Messages hold rows. Those of a driver that crashed expire after this long. */
export const LIFETIME_SECONDS = 600;

/** No shard's name has a slash, so these are no queue's keys. */
export const repliesKey = (mailbox: string): string => `${PREFIX}:replies/${mailbox}`;
export const attachmentKey = (id: string): string => `${PREFIX}:attachment/${id}`;

/** This runs in each round, and a script costs less than ioredis takes to set up a pipeline. */
const EXPIRE_ALL = "for _, key in ipairs(KEYS) do redis.call('expire', key, ARGV[1]) end";

const CLOSING_MILLISECONDS = 1000;

function checkChoice(redis: RedisChoice): void {
  if (typeof redis === 'string' && URL.canParse(redis)) {
    const { protocol, hostname, pathname, search, hash } = new URL(redis);
    // Anything more may be a password that was not encoded, and its start would pass for the host.
    const isPlain = /^\/?\d*$/.test(pathname) && !hash && !search.includes('@');
    if (/^rediss?:$/.test(protocol) && hostname && isPlain && isEncoded(redis)) return;
  }
  if (typeof redis === 'object' && typeof redis?.host === 'string' && redis.host) return;
  throw new InputError(
    'redis must be a URL such as redis://host:6379 or rediss://user:password@host:6379/0, with ' +
      'any punctuation in the password percent-encoded, or an object such as { host, port }.',
  );
}

function isEncoded(url: string): boolean {
  return !/%(?![\da-f]{2})/i.test(url);
}

type Packages = [typeof Bullmq, { Redis: typeof Redis }];

async function importPackages(): Promise<Packages> {
  try {
    return [await import('bullmq'), await import('ioredis')];
  } catch {
    // esbuild's ES modules hold copies that cannot run. A variable name reaches the installed ones.
    const imports = ['bullmq', 'ioredis'].map(
      (name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name),
    );
    return Promise.all(imports) as Promise<Packages>;
  }
}

async function loadPackages(): Promise<Packages> {
  try {
    return await importPackages();
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(String((error as NodeJS.ErrnoException).code))) throw error;
    throw new BackendError('A cluster needs two more packages: npm install bullmq ioredis');
  }
}

/** `pending`, or undefined if it takes longer than this. */
export async function within<Value>(
  milliseconds: number,
  pending: Promise<Value>,
): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), milliseconds);
  });
  return Promise.race([pending, late]).finally(() => clearTimeout(timer));
}

/** An open connection to Redis. Once it is open, ioredis mends it whenever it breaks. */
export class Connection {
  private readonly keysToExpire: string[] = [];
  private expiry?: Promise<unknown>;
  private isEnded = false;

  private constructor(
    readonly bullmq: typeof Bullmq,
    readonly client: Redis,
  ) {
    // BullMQ's copies inherit this. After a long outage, it would go on mending one that it has closed.
    const { retryStrategy } = client.options;
    client.options.retryStrategy = (times) => (this.isEnded ? null : retryStrategy?.(times));
  }

  static async open(redis: RedisChoice, timeout: number, task: Task): Promise<Connection> {
    checkChoice(redis);
    const [bullmq, { Redis: Client }] = await loadPackages();
    const required = { maxRetriesPerRequest: null, lazyConnect: false };
    const client =
      typeof redis === 'string'
        ? new Client(redis, required)
        : new Client({ ...(redis as RedisOptions), ...required });
    // BullMQ passes errors on, and an emitter with no listener would print them.
    client.on('error', () => undefined).setMaxListeners(0);
    const connection = new Connection(bullmq, client as Redis);
    try {
      // BullMQ needs INFO, and would meet a refusal only later, and again and again.
      const ready = once(client, 'ready')
        .then(() => client.info('server'))
        .catch((error: unknown) => {
          throw connection.failure(error);
        });
      if (await within(timeout, task.unlessAborted(ready))) return connection;
      throw connection.silence(timeout);
    } catch (error) {
      client.disconnect();
      throw error;
    }
  }

  /** Keeps only the error's message, since ioredis attaches commands, passwords and all. */
  failure(error: unknown): BackendError {
    const { host, port, password } = this.client.options;
    const [first] = error instanceof AggregateError ? error.errors : [error];
    const message = messageOf(first).replace(/\.$/, '');
    const cause =
      typeof password === 'string' && password ? message.replaceAll(password, '…') : message;
    const remedy = /NOPERM|ACL failure|user executing the script/.test(message)
      ? `Give its user that permission. gpu-em needs: ${PERMISSIONS}`
      : 'Check that it runs, and its address and password.';
    return new BackendError(`Redis at ${host}:${port} failed: ${cause}. ${remedy}`);
  }

  /**
   * Starts the lifetimes of these keys anew. All that is sent in this turn of the event loop
   * goes in the same write, so no crash comes between a key and its lifetime.
   */
  async expire(...keys: string[]): Promise<void> {
    this.keysToExpire.push(...keys);
    await (this.expiry ??= this.expireAfterThisTurn());
  }

  private async expireAfterThisTurn(): Promise<unknown> {
    const { client } = this;
    const { stream } = client;
    stream.cork();
    await nextTurn();
    const keys = this.keysToExpire.splice(0);
    this.expiry = undefined;
    const reply = client.eval(EXPIRE_ALL, keys.length, ...keys, LIFETIME_SECONDS);
    stream.uncork();
    return reply;
  }

  silence(milliseconds: number): BackendError {
    return this.failure(`no answer for ${milliseconds / 1000} s`);
  }

  async answers(): Promise<boolean> {
    return (
      (await within(
        CLOSING_MILLISECONDS,
        this.client.ping().catch(() => undefined),
      )) === 'PONG'
    );
  }

  /** Lets `closing` end in good order, unless Redis has gone and it would wait for ever. */
  async close(closing: readonly Promise<unknown>[]): Promise<void> {
    await within(CLOSING_MILLISECONDS, Promise.allSettled(closing));
    this.end();
  }

  end(): void {
    this.isEnded = true;
    this.client.disconnect();
  }
}
