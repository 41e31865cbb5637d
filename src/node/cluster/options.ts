import type { BackendChoice, CallOptions, upload, WeightedOptions } from '../../index.js';
import { backendSchema, callEntries, InputError, schema, weightedEntries } from '../library.js';

/** A `redis://` or `rediss://` URL, or ioredis's options. */
export type RedisChoice =
  string | { readonly host: string; readonly port?: number; readonly [option: string]: unknown };

/** Taken by `connect`. */
export interface ConnectOptions extends CallOptions {
  redis: RedisChoice;
  /** Their names, in the order in which their sums are added. */
  shards: readonly string[];
  /** Milliseconds to wait for Redis, or for a shard that no worker is working on. Default 30,000. */
  timeout?: number;
}

/** Rows that a worker holds. Workers that hold the same shard stand in for each other. */
export interface Shard extends Pick<WeightedOptions, 'sampleWeight'> {
  name: string;
  /** Any form of data in memory. */
  data: Parameters<typeof upload>[0];
  /** Shards that name their columns differently cannot be fitted together. Of records, the keys to take. */
  columnNames?: readonly string[];
  /** The names or indices of columns of categories, for a mixture with that option. */
  categorical?: readonly (string | number)[];
  /** `'marginalize'` lets it hold missing cells, for models with that option. Default `'error'`. */
  missing?: 'error' | 'marginalize';
}

/** Taken by `serve`. */
export interface ServeOptions extends CallOptions {
  redis: RedisChoice;
  shards: readonly Shard[];
  /** Where the shards are kept. Default `'auto'`. */
  backend?: BackendChoice;
  /** Told of trouble that the worker outlives, such as a lost connection. Replaces `console.warn`. */
  onError?: (error: Error) => void;
}

export const DEFAULT_TIMEOUT = 30_000;

const { optional, parse, satisfying, wholeNumber, withDefault } = schema;

/** Checked elsewhere: a schema's message would quote a URL's password. */
function anything<Value>(): schema.Schema<Value> {
  return satisfying(() => true, 'given');
}

function listOf<Item>(what: string): schema.Schema<Item[]> {
  return satisfying((value) => Array.isArray(value) && value.length > 0, `a list of ${what}`);
}

function checkNames(owner: string, names: readonly unknown[]): void {
  names.forEach((name, index) => {
    if (typeof name !== 'string' || !/^[^/\\:\p{Cc}]{1,100}$/u.test(name)) {
      throw new InputError(
        `${owner}: the name of shard ${index} (counted from 0) must be text of 1 to 100 ` +
          'characters, without /, \\ or a colon. Give a name, not a path.',
      );
    }
    if (names.indexOf(name) < index) {
      throw new InputError(`${owner}: the shard '${name}' is listed twice. List each shard once.`);
    }
  });
}

export function checkConnect(options: unknown): ConnectOptions & { timeout: number } {
  const entries = {
    redis: anything<RedisChoice>(),
    shards: listOf<string>('names'),
    timeout: withDefault(wholeNumber(1, 2 ** 31 - 1), DEFAULT_TIMEOUT),
    ...callEntries(),
  };
  const checked = parse('connect', entries, asOptions('connect', options));
  checkNames('connect', checked.shards);
  return checked;
}

function checkShard(shard: unknown): Shard {
  const areNames = (value: unknown): boolean =>
    Array.isArray(value) && value.every((name) => typeof name === 'string');
  const entries = {
    name: anything<string>(),
    data: anything<Shard['data']>(),
    columnNames: optional(satisfying<string[]>(areNames, 'a list of strings')),
    categorical: schema.categoricalSchema(),
    missing: schema.missingSchema(),
    sampleWeight: weightedEntries().sampleWeight,
  };
  return parse("serve's shard", entries, shard, 'field');
}

export function checkServe(options: unknown): ServeOptions & { backend: BackendChoice } {
  const isFunction = (value: unknown): boolean => typeof value === 'function';
  const entries = {
    redis: anything<RedisChoice>(),
    shards: listOf<unknown>('{ name, data }'),
    backend: backendSchema(),
    onError: optional(satisfying<(error: Error) => void>(isFunction, 'a function')),
    ...callEntries(),
  };
  const checked = parse('serve', entries, asOptions('serve', options));
  const shards = checked.shards.map(checkShard);
  checkNames(
    'serve',
    shards.map(({ name }) => name),
  );
  return { ...checked, shards };
}

/** Nor is a URL that stands in place of the options quoted. */
function asOptions(owner: string, options: unknown): unknown {
  if (typeof options !== 'string') return options;
  throw new InputError(`${owner}: expected options. Pass an object such as { redis, shards }.`);
}
