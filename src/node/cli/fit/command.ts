import type { Command } from 'commander';
import { IdentifierFinder } from '../../../formats/identifiers.js';
import { GaussianMixture, InputError, type Warning } from '../../../index.js';
import { checkOutputs } from '../../files/check-outputs.js';
import type { DataFile } from '../../files/data-file.js';
import { outputAt } from '../../files/destination.js';
import { warn } from '../../files/terminal.js';
import type { TableOptions } from '../../table/text-file.js';
import {
  checkImputes,
  checkWritable,
  DATA_FORMATS,
  openDataFile,
  scoresOption,
} from '../data-files.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags, describeDevice } from '../devices.js';
import { addExamples, addGroup, flag, jsonArrayFiles, svgPath, withFlagNames } from '../flags.js';
import { BAYESIAN_OPTION, type Method, PRIOR_OPTIONS } from '../methods.js';
import { loadPredictor, type Predictor, savedStart } from '../predictor.js';
import { categoricalOption, readingOptions, WEIGHT_OPTION } from '../reading-flags.js';
import { gapStretchOf, type Scaling, scaledRows, scaledValues, scalingOf } from '../scaling.js';
import { onWorkers, type ShardFlags, shardOptions } from '../shards.js';
import { Checkpoint } from './checkpoint.js';
import { countOption, isComparison, type ModelSpec, type SpecFlags, specOf } from './model-spec.js';
import { type OutputFlags, reportFit } from './report.js';
import { Fitter } from './training.js';
import { inMemory, streamed, type TrainingData } from './training-data.js';

interface FitFlags extends SpecFlags, TableOptions, DeviceFlags, OutputFlags, ShardFlags {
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
  checkImputes(flags.missing, method.command === 'gmm' && !flags.categorical);
  if (flags.categorical && method.command !== 'gmm') {
    throw new InputError('--categorical needs a Gaussian mixture: use gmm.');
  }
  if (shards && (flags.missing === 'drop' || flags.missing === 'impute')) {
    throw new InputError('Workers read the rows, so --shards takes no --missing but marginalize.');
  }
  const checkpointFile = checkpoint ? outputAt(checkpoint) : undefined;
  if (checkpointFile?.descriptor !== undefined && checkpointFile.stats?.isFile()) {
    throw new InputError(
      '--checkpoint rewrites its file, so name one that nothing is redirected to.',
    );
  }
  const inputs = [shards ? undefined : (path ?? '-'), ...jsonArrayFiles];
  const others = { '--out': out, '--plot': plot, '--checkpoint': checkpoint };
  await checkOutputs({ ...others, '--save': save, '--json': json ? '-' : undefined }, inputs);
  // Only --save may replace the model that the fit goes on from.
  if (flags.warmStart) await checkOutputs(others, [...inputs, flags.warmStart]);
}

/** With a saved model to start from, the rows take its columns. */
async function readRows(
  path: string | undefined,
  flags: FitFlags,
  earlier?: Predictor,
): Promise<{ rows: TrainingData; dataFile?: DataFile }> {
  if (flags.shards) return { rows: await onWorkers(flags) };
  const dataFile = await openDataFile(path ?? '-', {
    ...earlier?.reading,
    missing: 'error',
    ...flags,
  });
  earlier?.checkColumns(dataFile);
  checkWritable(dataFile, flags.out, flags.scores);
  const read = flags.stream ? streamed : inMemory;
  const finder = new IdentifierFinder(dataFile.columns);
  const rows = await dataFile.input.withProgress('Reading', () => read(dataFile, finder));
  if (!flags.columns && !earlier && dataFile.noun === 'row') finder.warnings.forEach(warn);
  return { rows, dataFile };
}

/** The flags whose numbers are in the scaled units. */
const SCALED_STARTS = ['centersInit', 'meansInit', 'precisionsInit', 'seeds'];

/** Those that stay in the file's units. */
const IN_FILE_UNITS = ['noiseDensity', 'meanPrior', 'covariancePrior'];

/** The scaling of a fit that must be given scaled rows. */
async function rowScalingOf(
  flags: FitFlags,
  rows: TrainingData,
  earlier?: Predictor,
): Promise<Scaling | undefined> {
  if (earlier) return earlier.model.scaling;
  const hasNumbers = SCALED_STARTS.some((name) => Array.isArray(Reflect.get(flags, name)));
  if (!flags.standardize || !(hasNumbers || flags.checkpoint)) return undefined;
  if (IN_FILE_UNITS.some((name) => name in flags)) {
    throw new InputError(
      "--noise-density and the priors are in the file's units, so beside them --standardize takes " +
        'no --checkpoint, and a start only as a file from --save.',
    );
  }
  if (!flags.shards) return scalingOf(rows);
  throw new InputError(
    'With --shards, --standardize takes no --checkpoint, and a start only as a file from --save.',
  );
}

/** Calls columns by their names. Those of a picture have one unit, however unlike their spreads. */
function warningsAbout({ columns }: TrainingData, dataFile?: DataFile): (warning: Warning) => void {
  return ({ code, message }) => {
    if (code === 'unscaled' && dataFile?.noun === 'pixel') return;
    const named = (_: string, d: string): string => `column ${columns[Number(d)]}`;
    warn(withFlagNames(message).replace(/^Column (\d+) \(counted from 0\)/, named));
  };
}

function withOptions(spec: ModelSpec, options: object): ModelSpec {
  return { ...spec, options: { ...spec.options, ...options } };
}

async function fit(method: Method, path: string | undefined, flags: FitFlags): Promise<void> {
  await checkUsage(method, path, flags);
  const backend = await backendOf(flags);
  const earlier = flags.warmStart ? await loadPredictor(flags.warmStart, backend) : undefined;
  const startName = method.count?.start ?? '';
  const takesCategories = method.command === 'gmm' && !flags.bayesian;
  const start = savedStart(Reflect.get(flags, startName), takesCategories);
  const given = specOf(
    method,
    start ? { ...flags, [startName]: start.centers } : flags,
    backend,
    earlier?.model,
  );
  if (flags.shards && flags.plot && !isComparison(given)) {
    throw new InputError('Workers keep their rows, so --plot can only draw a range of -k.');
  }
  const { rows, dataFile } = await readRows(path, flags, earlier ?? start);
  const rowScaling = await rowScalingOf(flags, rows, earlier);
  const { columns, categorical = [] } = rows;
  if (flags.plot && categorical.length === columns.length && !isComparison(given)) {
    throw new InputError('With no numeric column, --plot can only draw a range of -k.');
  }
  const isNamed = categorical.length === 0 || given.options.columns;
  let spec = isNamed ? given : withOptions(given, { columns, categorical });
  if (rowScaling && start) {
    const centers = start.centers.map((center) => [...scaledValues(center, rowScaling)]);
    spec = withOptions(spec, { [startName]: centers });
  } else if (!rowScaling && flags.standardize) {
    spec = withOptions(spec, { standardize: true });
  }

  const checkpoint = flags.checkpoint
    ? new Checkpoint(flags.checkpoint, spec, rows, Boolean(rowScaling))
    : undefined;
  const remaining = checkpoint && flags.resume ? await checkpoint.resume() : spec;
  const started = performance.now();
  const result = await new Fitter(
    remaining,
    rowScaling ? scaledRows(rows, rowScaling) : rows,
    warningsAbout(rows, dataFile),
  ).train(checkpoint);
  const seconds = (performance.now() - started) / 1000;

  const ran = result.model.backend;
  const device = dataFile ? await describeDevice(ran, backend) : `${ran}, on workers`;
  const iterations = (checkpoint?.done ?? 0) + result.model.nIter;
  const title = flags.bayesian ? `Bayesian ${method.title}` : method.title;
  const hasGaps = flags.missing === 'marginalize' && result.model instanceof GaussianMixture;
  const units = {
    rowScaling,
    gapStretch: rowScaling && hasGaps ? await gapStretchOf(rows, rowScaling) : 0,
  };
  await reportFit(
    { ...result, ...units, title, device, seconds, iterations, rows, backend, dataFile },
    flags,
  );
}

export function addFit(program: Command, method: Method): void {
  const command = program
    .command(method.command)
    .description(method.description)
    .argument('[file]', `${DATA_FORMATS} (default: standard input)`)
    .action((path: string | undefined, flags: FitFlags) => {
      if (command.getOptionValueSource('redis') === 'cli' && !flags.shards) {
        throw new InputError('--redis needs --shards, the names of what the workers serve.');
      }
      return fit(method, path, flags);
    });
  addExamples(command, method.examples);
  const out = flag('--out <file>', 'the rows with their clusters, or the segmented picture');
  const standardize = flag('--standardize', 'give each column mean 0 and variance 1');
  const categorical = categoricalOption().hideHelp(method.command !== 'gmm');
  const reading = [...readingOptions(...method.missing), categorical, standardize, WEIGHT_OPTION];
  const forFiles = reading.filter((one) => !/^(standardize|missing|categorical)$/.test(one.name()));
  const warmStart = flag('--warm-start <model>', 'go on from a file from --save').conflicts([
    ...['nComponents', 'covarianceType', 'weightsInit', 'meansInit', 'precisionsInit'],
    ...['noise', 'noiseDensity', 'standardize', 'categorical', 'shards'],
  ]);
  const own = method.command === 'gmm' ? [warmStart] : [];
  addGroup(command, 'The model:', [countOption(method), ...method.options, ...own]);
  if (method.command === 'gmm')
    addGroup(command, 'The Bayesian mixture:', [BAYESIAN_OPTION, ...PRIOR_OPTIONS]);
  addGroup(command, 'Output:', [
    out,
    ...(method.command === 'gmm' ? [scoresOption()] : []),
    flag('--save <file>', 'keep the model, for "gpu-em predict"'),
    flag('--plot <file.svg>', 'draw the clusters', svgPath),
    flag('--json', 'print what --save writes, and the summary on standard error'),
  ]);
  addGroup(command, 'Reading:', reading);
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
  // Mean shift compares every row with every other, so it needs them all at hand.
  if (!method.count) return;
  const stream = flag('--stream', 'keep the rows on disk, for a file larger than memory');
  addGroup(command, 'Large data:', [
    stream,
    ...shardOptions([out, stream, ...forFiles]),
    flag('--checkpoint <file>', 'save the model after each iteration'),
    flag('--resume', 'go on from the checkpoint, if it is there'),
  ]);
}
