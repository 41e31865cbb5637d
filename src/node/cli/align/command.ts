import { type Command, InvalidArgumentError } from 'commander';
import { type BackendChoice, InputError, type SentencePair, WordAligner } from '../../../index.js';
import { checkOutputs } from '../../files/check-outputs.js';
import { CorpusFile, readGold } from '../../files/corpus.js';
import { Input, loadSaved } from '../../files/input.js';
import { write, writeAll } from '../../files/output.js';
import { type Status, withProgress } from '../../files/terminal.js';
import { Text } from '../../files/text.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags } from '../devices.js';
import { addExamples, addGroup, flag, list, number, wholeNumber } from '../flags.js';
import { encodingOption } from '../reading-flags.js';
import { amount } from '../text-table.js';
import {
  type Direction,
  directionOf,
  givenLengthRatios,
  type LengthRatios,
  lengthScorer,
  meanLengthRatios,
  tableLines,
} from './fast-align.js';
import { linkLines } from './links.js';
import {
  alignerOptions,
  FAST_ALIGN_OPTIONS,
  MODEL_OPTIONS,
  type TrainingFlags,
} from './options.js';
import { warnByLine } from './warnings.js';

interface AlignFlags extends TrainingFlags, DeviceFlags {
  readonly input?: string;
  /** The source's column and the target's, from 0. */
  readonly columns?: number[];
  readonly encoding?: string;
  readonly out?: string;
  readonly scores?: boolean;
  readonly table?: string;
  readonly beamThreshold?: number;
  readonly m?: number;
  readonly gold?: string;
  readonly goldFrom?: '0' | '1';
  readonly save?: string;
  readonly load?: string;
}

function loadAligner(path: string, backend: BackendChoice): Promise<WordAligner> {
  return loadSaved(path, 'a model from "align --save"', async (input) =>
    WordAligner.load(await input.whole(), { backend }),
  );
}

/** No token of a corpus is a space. */
const STAND_IN: SentencePair = [[' '], [' ']];

/**
 * With `-I 1`, fast_align aligns before it has learned any word. A model that has seen only a
 * stand-in pair does the same, so the corpus's own pairs then weigh nothing.
 */
async function train(
  aligner: WordAligner,
  corpus: CorpusFile,
  learnsWords: boolean,
): Promise<void> {
  if (corpus.length === 0) throw new InputError(`${corpus.name} is empty.`);
  function* pairs(): Generator<SentencePair> {
    yield* corpus.pairs();
    if (!learnsWords) yield STAND_IN;
  }
  let status: Status = { fraction: 0, text: `Indexing ${amount(corpus.length, 'pair')}` };
  const fit = (): Promise<unknown> =>
    aligner.fit(pairs(), {
      sampleWeight: learnsWords ? undefined : new Uint8Array(corpus.length + 1).fill(1, -1),
      onWarning: warnByLine(),
      onProgress: ({ iteration, maxIter }) => {
        status = { fraction: iteration / maxIter, text: `Update ${iteration} of ${maxIter}` };
      },
    });
  await withProgress(() => status, fit);
}

/** The corpus is one file, or a file for each language. */
function corpusPaths(named: string[], { input, columns }: AlignFlags): string[] {
  if (input && named.length > 0)
    throw new InputError('Name the corpus with -i or without, not both.');
  if (columns && named.length > 1) throw new InputError('--columns is for a corpus in one file.');
  return named.length > 0 ? named : [input ?? '-'];
}

async function readCorpus(paths: string[], flags: AlignFlags): Promise<CorpusFile> {
  const [first, second] = await Promise.all(
    paths.map(async (path) =>
      Text.of(await Input.open(path), { encoding: flags.encoding, keepsReturns: true }),
    ),
  );
  return first.input.withProgress('Reading', () =>
    second ? CorpusFile.readParallel(first, second) : CorpusFile.read(first, flags.columns),
  );
}

/** A saved model does not know the lengths of its corpus. As in fast_align, only then does `-m` count. */
function lengthRatios(
  direction: Direction,
  corpus: CorpusFile,
  { load, m: ratio }: AlignFlags,
): LengthRatios | undefined {
  if (!load) return meanLengthRatios(corpus);
  return ratio === undefined ? undefined : givenLengthRatios(ratio, direction);
}

async function align(named: string[], flags: AlignFlags): Promise<void> {
  const { out = '-', save, load, table, beamThreshold = -4 } = flags;
  const paths = corpusPaths(named, flags);
  const learnsWords = flags.iterations !== 1;
  if (table && !learnsWords)
    throw new InputError('-I 1 learns no table for -p. Give -I 2 or more.');
  await checkOutputs({ '--out': out, '--save': save, '-p': table }, [...paths, flags.gold, load]);
  const options = { ...alignerOptions(flags), backend: await backendOf(flags) };
  const untrained = new WordAligner(options);
  const aligner = load ? await loadAligner(load, options.backend) : untrained;

  const corpus = await readCorpus(paths, flags);
  const gold = flags.gold
    ? await readGold(
        await Text.of(await Input.open(flags.gold)),
        corpus,
        Number(flags.goldFrom ?? 0),
      )
    : [];

  if (!load) await train(aligner, corpus, learnsWords);
  const direction = directionOf(aligner);
  const ratios = flags.scores ? lengthRatios(direction, corpus, flags) : undefined;
  const lengthScore = ratios && lengthScorer(ratios, direction);
  const linkOptions = { gold, withScores: flags.scores, lengthScore, isTrainingText: !load };
  await writeAll([
    { path: save, writeTo: (path) => write(path, aligner.save()) },
    { path: table, writeTo: (path) => write(path, tableLines(aligner, beamThreshold)) },
    { path: out, writeTo: (path) => write(path, linkLines(aligner, corpus, linkOptions)) },
  ]);
}

function twoColumns(text: string): number[] {
  const numbers = list(text).map(wholeNumber);
  if (numbers.length === 2 && !numbers.includes(0)) return numbers.map((column) => column - 1);
  throw new InvalidArgumentError('It must be two numbers from 1, such as 1,2.');
}

function positive(text: string): number {
  if (number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be above 0.');
}

function noForcing(): never {
  throw new InvalidArgumentError('Keep a model with --save, and align new text with --load.');
}

export function addAlign(program: Command): void {
  const command = program
    .command('align')
    .description("link the words of a parallel corpus, with fast_align's flags")
    .argument('[source]', 'a sentence on each line; or alone, a corpus as for -i')
    .argument('[target]', 'their translations, line by line')
    .option('-i, --input <file>', '"source ||| target" lines, or gzip (default: standard input)')
    .option('--columns <i,j>', 'where the two sentences are, in lines of more parts', twoColumns)
    .addOption(encodingOption())
    .action((_source, _target, flags: AlignFlags, { args }: Command) => align(args, flags));
  addExamples(command, [
    'align -i corpus.txt -d -o -v > forward.align',
    'align -i corpus.txt -d -o -v -r > reverse.align',
    'align -i corpus.txt.gz --model hmm --direction both --save model.bin > both.align',
    'align text.en text.fr --model hmm --direction both > both.align',
    'align --load model.bin < new.txt',
  ]);
  const training = [...FAST_ALIGN_OPTIONS, ...MODEL_OPTIONS].map((one) => one.attributeName());
  addGroup(command, "fast_align's training (with none of these, Model 1):", FAST_ALIGN_OPTIONS);
  addGroup(command, "The library's models:", [
    ...MODEL_OPTIONS,
    flag('--load <file>', 'align with a saved model, and train none').conflicts(training),
    flag('-f <file>', '', noForcing).hideHelp(),
    flag('-b <n>', "fast_align's buffer size, which changes no result").hideHelp(),
  ]);
  addGroup(command, 'Output:', [
    flag('--out <file>', 'a line of i-j links for each line (default: standard output)'),
    flag('-s, --scores', "add each pair's log-probability"),
    flag('-m <x>', 'with -s and --load, the mean ratio of target to source length', positive),
    flag('-p, --table <file>', 'write the translation table'),
    flag('-t, --beam-threshold <x>', 'prune that table as fast_align does (default: -4)', number),
    flag('--gold <file>', "print the error rate against the first pairs' true links"),
    flag('--gold-from <n>', 'what those links count from (default: 0)').choices(['0', '1']),
    flag('--save <file>', 'keep the model'),
  ]);
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
}
