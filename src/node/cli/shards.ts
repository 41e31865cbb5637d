import { basename } from 'node:path';
import type { Option } from 'commander';
import { chooseColumns } from '../../formats/names.js';
import { type Cluster, InputError } from '../../index.js';
import { withProgress } from '../files/terminal.js';
import type { TrainingData } from './fit/training-data.js';
import { flag, list, number } from './flags.js';

export interface ShardFlags {
  readonly redis?: string;
  readonly shards?: string[];
  readonly timeout?: number;
  readonly categorical?: readonly string[];
}

/** The environment keeps a password out of the list of processes. */
export function redisOption(): Option {
  return flag('--redis <url>', 'such as redis://queue:6379').env('GPU_EM_REDIS');
}

/** `unavailable` are the flags that need the rows to be here. */
export function shardOptions(unavailable: Option[]): Option[] {
  const names = unavailable.map((option) => option.attributeName());
  return [
    redisOption(),
    flag('--shards <list>', 'fit what "gpu-em worker" serves, not a file', list).conflicts(names),
    flag('--timeout <seconds>', 'how long to wait for a shard or Redis (default: 30)', number),
  ];
}

/** `data/a.csv.gz` is the shard `a`. */
export function shardName(path: string): string {
  return basename(path).replace(
    /(\.(csv|tsv|txt|npy|parquet|arrows?|feather|jsonl?|ndjson|arff|png|jpe?g))?(\.gz)?$/i,
    '',
  );
}

export async function onWorkers(flags: ShardFlags): Promise<TrainingData> {
  const { redis, shards = [], timeout = 30 } = flags;
  if (!redis) throw new InputError('--shards needs --redis URL.');
  if (!(timeout > 0)) throw new InputError('--timeout must be above 0.');
  const { connect } = await import('../cluster/index.js');
  const find = (): Promise<Cluster> =>
    connect({ redis, shards: shards.map(shardName), timeout: Math.ceil(1000 * timeout) });
  const data = await withProgress(() => ({ fraction: 0, text: 'Looking for workers' }), find);
  const columns =
    data.columnNames ?? Array.from({ length: data.columns }, (_, d) => `column${d + 1}`);
  const categorical = chooseColumns('Each shard', flags.categorical ?? [], columns).map(
    (d) => columns[d],
  );
  return { data, rows: data.rows, categorical, columns };
}
