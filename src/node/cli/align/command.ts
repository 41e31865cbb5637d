import { type Command, InvalidArgumentError } from 'commander';
import { type BackendChoice, InputError, WordAligner } from '../../../index.js';
import { checkOutputs } from '../../files/check-outputs.js';
import { CorpusFile, readGold } from '../../files/corpus.js';
import { Input, loadSaved } from '../../files/input.js';
import { write, writeAll } from '../../files/output.js';
import { type Status, withProgress } from '../../files/terminal.js';
import { Text } from '../../files/text.js';
import { backendOf, DEVICE_OPTIONS, type DeviceFlags } from '../devices.js';
import { addExamples, addGroup, flag, number, onWarning } from '../flags.js';
import { encodingOption } from '../reading-flags.js';
import { amount } from '../text-table.js';
import { lengthScorer, tableLines } from './fast-align.js';
import { linkLines } from './links.js';
import {
  alignerOptions,
  FAST_ALIGN_OPTIONS,
  MODEL_OPTIONS,
  type TrainingFlags,
} from './options.js';

interface AlignFlags extends TrainingFlags, DeviceFlags {
  readonly input?: string;
  readonly encoding?: string;
  readonly out?: string;
  readonly scores?: boolean;
  readonly table?: string;
  readonly beamThreshold?: number;
  readonly gold?: string;
  readonly save?: string;
  readonly load?: string;
}

function loadAligner(path: string, backend: BackendChoice): Promise<WordAligner> {
  return loadSaved(path, 'a model from "align --save"', async (input) =>
    WordAligner.load(await input.whole(), { backend }),
  );
}

async function train(aligner: WordAligner, corpus: CorpusFile): Promise<void> {
  if (corpus.length === 0) throw new InputError(`${corpus.name} is empty.`);
  let status: Status = { fraction: 0, text: `Indexing ${amount(corpus.length, 'pair')}` };
  const fit = (): Promise<unknown> =>
    aligner.fit(corpus.pairs(), {
      onWarning,
      onProgress: ({ iteration, maxIter }) => {
        status = { fraction: iteration / maxIter, text: `Update ${iteration} of ${maxIter}` };
      },
    });
  await withProgress(() => status, fit);
}

async function align(flags: AlignFlags): Promise<void> {
  const { input = '-', out = '-', save, load, table, beamThreshold = -4 } = flags;
  await checkOutputs({ '--out': out, '--save': save, '-p': table }, [input, flags.gold, load]);
  const options = { ...alignerOptions(flags), backend: await backendOf(flags) };
  const untrained = new WordAligner(options);
  const aligner = load ? await loadAligner(load, options.backend) : untrained;

  const text = await Text.of(await Input.open(input), flags);
  const corpus = await text.input.withProgress('Reading', () => CorpusFile.read(text));
  const gold = flags.gold
    ? await readGold(await Text.of(await Input.open(flags.gold)), corpus)
    : [];

  if (!load) await train(aligner, corpus);
  // A saved model does not know the lengths of its corpus, so its scores leave lengths out.
  const lengthScore = flags.scores && !load ? lengthScorer(corpus, options.direction) : undefined;
  const linkOptions = { gold, withScores: flags.scores, lengthScore, isTrainingText: !load };
  await writeAll([
    { path: save, writeTo: (path) => write(path, aligner.save()) },
    { path: table, writeTo: (path) => write(path, tableLines(aligner, beamThreshold)) },
    { path: out, writeTo: (path) => write(path, linkLines(aligner, corpus, linkOptions)) },
  ]);
}

function noForcing(): never {
  throw new InvalidArgumentError('Keep a model with --save, and align new text with --load.');
}

export function addAlign(program: Command): void {
  const command = program
    .command('align')
    .description("link the words of a parallel corpus, with fast_align's flags")
    .option('-i, --input <file>', '"source ||| target" lines, or gzip (default: standard input)')
    .addOption(encodingOption())
    .action(align);
  addExamples(command, [
    'align -i corpus.txt -d -o -v > forward.align',
    'align -i corpus.txt -d -o -v -r > reverse.align',
    'align -i corpus.txt.gz --model hmm --direction both --save model.bin > both.align',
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
    flag('-p, --table <file>', 'write the translation table'),
    flag('-t, --beam-threshold <x>', 'prune that table as fast_align does (default: -4)', number),
    flag('--gold <file>', "print the error rate against the first pairs' true links"),
    flag('--save <file>', 'keep the model'),
  ]);
  addGroup(command, 'Where to run:', DEVICE_OPTIONS);
}
