import { type Command, InvalidArgumentError } from 'commander';
import {
  InputError,
  type SentencePair,
  WordAligner,
  type WordAlignerOptions,
} from '../../../index.js';
import { checkOutputs } from '../../files/check-outputs.js';
import { CorpusFile, readDictionary, readGold } from '../../files/corpus.js';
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
import { warnByLine, warnIfRaw } from './warnings.js';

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
  readonly warmStart?: string;
  readonly dictionary?: string;
  readonly tokenize?: boolean;
  readonly tokens?: string;
  readonly probabilities?: boolean;
}

/** Opens a saved model, with those of `changes` that are given in place of its own options. */
async function loadAligner(path: string, changes: WordAlignerOptions): Promise<WordAligner> {
  const saved = await loadSaved(path, 'a model from "align --save"', async (input) =>
    WordAligner.load(await input.whole()),
  );
  if (changes.heuristic && directionOf(saved) !== 'both')
    throw new InputError(`--heuristic merges two directions, but ${path} has only one.`);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const aligner = new WordAligner({ ...saved['settings'], ...Object.fromEntries(given) });
  aligner['fitted'] = saved['fitted'];
  return aligner;
}

async function alignerOf(flags: AlignFlags): Promise<WordAligner> {
  const { load, warmStart, heuristic, maxIter, tol } = flags;
  const backend = await backendOf(flags);
  if (load) return loadAligner(load, { backend, heuristic });
  const entries = flags.dictionary && (await Text.of(await Input.open(flags.dictionary), flags));
  const dictionary = entries ? await readDictionary(entries, flags.tokenize) : undefined;
  if (!warmStart) return new WordAligner({ ...alignerOptions(flags), backend, dictionary });
  return loadAligner(warmStart, { backend, heuristic, maxIter, tol, dictionary, warmStart: true });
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
  const corpus = await first.input.withProgress('Reading', () =>
    second ? CorpusFile.readParallel(first, second) : CorpusFile.read(first, flags.columns),
  );
  if (flags.tokenize) return corpus.tokenized();
  warnIfRaw(corpus);
  return corpus;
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
  const { out = '-', save, load, table, tokens, beamThreshold = -4 } = flags;
  const paths = corpusPaths(named, flags);
  const learnsWords = flags.iterations !== 1;
  if (table && !learnsWords)
    throw new InputError('-I 1 learns no table for -p. Give -I 2 or more.');
  const inputs = [...paths, flags.gold, flags.dictionary, load];
  const others = { '--out': out, '-p': table, '--tokens': tokens };
  // A model may be saved over the one that it went on from.
  if (flags.warmStart) await checkOutputs(others, [...inputs, flags.warmStart]);
  await checkOutputs({ '--out': out, '--save': save, '-p': table, '--tokens': tokens }, inputs);
  const aligner = await alignerOf(flags);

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
  const linkOptions = {
    gold,
    withScores: flags.scores,
    withProbabilities: flags.probabilities,
    lengthScore,
    isTrainingText: !load,
  };
  await writeAll([
    { path: save, writeTo: (path) => write(path, aligner.save()) },
    { path: table, writeTo: (path) => write(path, tableLines(aligner, beamThreshold)) },
    { path: tokens, writeTo: (path) => write(path, corpus.lines()) },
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
    .option('--tokenize', 'cut raw sentences into words and punctuation')
    .addOption(encodingOption())
    .action((_source, _target, flags: AlignFlags, { args }: Command) => align(args, flags));
  addExamples(command, [
    'align -i corpus.txt -d -o -v > forward.align',
    'align -i corpus.txt -d -o -v -r > reverse.align',
    'align -i corpus.txt.gz --model best --save model.bin > both.align',
    'align text.en text.fr --model best --tokenize --tokens text.tokens > both.align',
    'align --load model.bin < new.txt',
  ]);
  const training = [...FAST_ALIGN_OPTIONS, ...MODEL_OPTIONS].map((one) => one.attributeName());
  const trainingBut = (...free: string[]): string[] =>
    training.filter((name) => !free.includes(name));
  addGroup(command, "fast_align's training (with none of these, Model 1):", FAST_ALIGN_OPTIONS);
  addGroup(command, "The library's models:", [
    ...MODEL_OPTIONS,
    flag('--dictionary <file>', 'known translations: source, target and perhaps a weight'),
    flag('--warm-start <file>', 'go on training a saved model').conflicts(
      trainingBut('heuristic', 'maxIter', 'tol'),
    ),
    flag('--load <file>', 'align with a saved model, and train none').conflicts([
      ...trainingBut('heuristic'),
      'dictionary',
      'warmStart',
    ]),
    flag('-f <file>', '', noForcing).hideHelp(),
    flag('-b <n>', "fast_align's buffer size, which changes no result").hideHelp(),
  ]);
  addGroup(command, 'Output:', [
    flag('--out <file>', 'a line of i-j links for each line (default: standard output)'),
    flag('--tokens <file>', 'write the tokens that the links count'),
    flag('--probabilities', "add each link's probability, as in 0-1:0.982"),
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
