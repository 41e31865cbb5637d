import type { Command } from 'commander';
import { InputError } from '../../../index.js';
import { checkOutputs } from '../../files/check-outputs.js';
import { outputAt } from '../../files/destination.js';
import type { Source } from '../../files/source.js';
import { withProgress } from '../../files/terminal.js';
import type { TableOptions } from '../../table/table.js';
import { type Clustering, loadClustering } from '../clustering.js';
import { backendOf, type DeviceFlags, describeDevice, deviceOptions } from '../devices.js';
import { addGroup, arrayFiles, examples, flag, svgPath } from '../flags.js';
import type { Method } from '../methods.js';
import { onWorkers, type ShardFlags, shardOptions } from '../shards.js';
import {
  checkImputes,
  checkWritable,
  following,
  openSource,
  scoresOption,
  sourceOptions,
  weightOption,
} from '../sources.js';
import { Checkpoint } from './checkpoint.js';
import { type OutputFlags, present } from './outcome.js';
import { countOption, isComparison, type PlanFlags, planOf } from './plan.js';
import { train } from './training.js';
import { inMemory, streamed, type TrainingData } from './training-data.js';

interface FitFlags extends PlanFlags, TableOptions, DeviceFlags, OutputFlags, ShardFlags {
  readonly standardize?: boolean;
  readonly stream?: boolean;
  readonly warmStart?: string;
  readonly resume?: boolean;
}

async function checkUsage(
  method: Method,
  path: string | undefined,
  flags: FitFlags,
): Promise<void> {
  const { out, save, plot, json, checkpoint, shards } = flags;
  if (path && shards) throw new InputError('Give a file or --shards, not both.');
  if (flags.resume && !checkpoint) throw new InputError('--resume needs --checkpoint FILE.');
  if (flags.scores && !out) throw new InputError('--scores needs --out FILE.');
  checkImputes(flags.missing, method.command === 'gmm');
  const kept = checkpoint ? outputAt(checkpoint) : undefined;
  if (kept?.descriptor !== undefined && kept.stats?.isFile()) {
    throw new InputError(
      '--checkpoint rewrites its file, so name one that nothing is redirected to.',
    );
  }
  const inputs = [shards ? undefined : (path ?? '-'), ...arrayFiles];
  const others = { '--out': out, '--plot': plot, '--checkpoint': checkpoint };
  await checkOutputs({ ...others, '--save': save, '--json': json ? '-' : undefined }, inputs);
  // Only --save may replace the model that the fit goes on from.
  if (flags.warmStart) await checkOutputs(others, [...inputs, flags.warmStart]);
}

/** With `earlier`, the rows take its columns and its scaling. */
async function readRows(
  path: string | undefined,
  flags: FitFlags,
  earlier?: Clustering,
): Promise<{ rows: TrainingData; source?: Source }> {
  if (flags.shards) return { rows: await onWorkers(flags) };
  const source = await openSource(path ?? '-', { ...flags, needs: earlier?.columns });
  earlier?.checkColumns(source);
  checkWritable(source, flags.out, flags.scores);
  const scaling = flags.standardize ? 'own' : (earlier?.scaling ?? null);
  const read = flags.stream ? streamed : inMemory;
  const reading = following(source.input, `Reading ${source.input.name}`);
  return { source, rows: await withProgress(reading, () => read(source, scaling)) };
}

async function fit(method: Method, path: string | undefined, flags: FitFlags): Promise<void> {
  await checkUsage(method, path, flags);
  const backend = await backendOf(flags);
  const earlier = flags.warmStart ? await loadClustering(flags.warmStart, backend) : undefined;
  const plan = planOf(method, flags, backend, earlier?.model);
  if (flags.shards && flags.plot && !isComparison(plan)) {
    throw new InputError('Workers keep their rows, so --plot can only draw a range of -k.');
  }
  const { rows, source } = await readRows(path, flags, earlier);

  const checkpoint = flags.checkpoint ? new Checkpoint(flags.checkpoint, plan, rows) : undefined;
  const rest = checkpoint && flags.resume ? await checkpoint.resume() : plan;
  const started = performance.now();
  const trained = await train(rest, rows, checkpoint);
  const seconds = (performance.now() - started) / 1000;

  const ran = trained.model.backend;
  const device = source ? await describeDevice(ran, backend) : `${ran}, on workers`;
  const iterations = (checkpoint?.done ?? 0) + trained.model.nIter;
  await present(
    { ...trained, title: method.title, device, seconds, iterations, rows, source },
    flags,
  );
}

export function addFit(program: Command, method: Method): void {
  const command = program
    .command(method.command)
    .description(method.description)
    .argument('[file]', 'CSV, TSV, PNG or JPEG (default: standard input)')
    .addHelpText('after', examples(...method.examples))
    .action((path: string | undefined, flags: FitFlags) => {
      if (command.getOptionValueSource('redis') === 'cli' && !flags.shards) {
        throw new InputError('--redis needs --shards, the names of what the workers serve.');
      }
      return fit(method, path, flags);
    });
  const out = flag('--out <file>', 'the rows with their clusters, or the segmented picture');
  const standardize = flag('--standardize', 'give each column mean 0 and variance 1');
  const reading = [...sourceOptions(), standardize, weightOption()];
  const warmStart = flag('--warm-start <model>', 'go on from a file from --save').conflicts([
    ...['nComponents', 'covarianceType', 'weightsInit', 'meansInit', 'precisionsInit'],
    ...['standardize', 'shards'],
  ]);
  const own = method.command === 'gmm' ? [warmStart] : [];
  addGroup(command, 'The model:', [countOption(method), ...method.options, ...own]);
  addGroup(command, 'Output:', [
    out,
    ...(method.command === 'gmm' ? [scoresOption()] : []),
    flag('--save <file>', 'keep the model, for "gpu-em predict"'),
    flag('--plot <file.svg>', 'draw the clusters', svgPath),
    flag('--json', 'print what --save writes, and the summary on standard error'),
  ]);
  addGroup(command, 'Reading:', reading);
  addGroup(command, 'Where to run:', deviceOptions());
  // Mean shift compares every row with every other, so it needs them all at hand.
  if (!method.count) return;
  const stream = flag('--stream', 'keep the rows on disk, for a file larger than memory');
  addGroup(command, 'Large data:', [
    stream,
    ...shardOptions([out, stream, ...reading]),
    flag('--checkpoint <file>', 'save the model after each iteration'),
    flag('--resume', 'go on from the checkpoint, if it is there'),
  ]);
}
