import type { Command } from 'commander';
import { count } from '../../core/errors.js';
import { InputError } from '../../index.js';
import type { Shard } from '../cluster/index.js';
import { checkOutputs } from '../files/check-outputs.js';
import { print } from '../files/output.js';
import { note, warn } from '../files/terminal.js';
import type { TableOptions } from '../table/text-file.js';
import { checkImputes, openDataFile } from './data-files.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags } from './devices.js';
import { addExamples, addGroup, flag, list } from './flags.js';
import { categoricalOption, readingOptions, WEIGHT_OPTION } from './reading-flags.js';
import { redisOption, shardName } from './shards.js';
import { sizeOf } from './text-table.js';

interface WorkerFlags extends TableOptions, DeviceFlags {
  readonly redis: string;
  readonly shards?: string[];
}

async function readShard(name: string, path: string, options: TableOptions): Promise<Shard> {
  const dataFile = await openDataFile(path, options);
  const { sampleWeight, ...data } = await dataFile.input.withProgress('Reading', () =>
    dataFile.load(),
  );
  if (dataFile.omissions.length > 0) note(`Left out of ${name}: ${dataFile.omissions.join(', ')}`);
  const missing = options.missing === 'marginalize' ? 'marginalize' : 'error';
  return { name, data, missing, columnNames: dataFile.columns, sampleWeight };
}

/** Resolves at Ctrl-C or SIGTERM. A second one ends the process at once. */
function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

async function work(paths: string[], flags: WorkerFlags): Promise<void> {
  const { redis, shards: names = paths.map(shardName) } = flags;
  if (names.length !== paths.length) {
    throw new InputError(
      `--shards has ${count(names.length, 'name')} for ${count(paths.length, 'file')}.`,
    );
  }
  checkImputes(flags.missing, false);
  await checkOutputs({}, paths);
  const backend = await backendOf(flags);
  const { serve } = await import('../cluster/index.js');
  const shards: Shard[] = [];
  for (const [at, path] of paths.entries()) shards.push(await readShard(names[at], path, flags));

  const onError = ({ message }: Error): void => warn(message);
  // The server keeps copies, so emptying the list frees these rows.
  const server = await serve({ redis, shards: shards.splice(0), backend, onError });
  const stopped = untilStopped();
  await print(
    server.shards.map(
      (shard) =>
        `Serving ${shard.name}: ${sizeOf(shard.rows, 'row', shard.columns)} on ${shard.backend}\n`,
    ),
  );
  await stopped;
  await server.close();
}

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .description('hold shards of a table, and serve them to fits on other machines')
    .argument('<files...>', 'one for each shard; a.csv is the shard a')
    .addOption(redisOption().makeOptionMandatory())
    .addOption(flag('--shards <list>', "other names than the files'", list))
    .action(work);
  addExamples(command, [
    'worker --redis redis://queue:6379 a.csv b.csv',
    'worker --redis redis://queue:6379 c.csv',
    'gmm --redis redis://queue:6379 --shards a,b,c -k 8 --checkpoint fit.json --resume',
  ]);
  addGroup(command, 'Reading:', [
    ...readingOptions('drop', 'marginalize'),
    categoricalOption(),
    WEIGHT_OPTION,
  ]);
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
}
