import { InvalidArgumentError, type Option } from 'commander';
import { InputError, type WordAlignerOptions } from '../../../index.js';
import { flag, number, valuesOf, wholeNumber } from '../flags.js';

export interface TrainingFlags
  extends Omit<WordAlignerOptions, 'backend' | 'dictionary' | 'warmStart'> {
  readonly favorDiagonal?: boolean;
  readonly reverse?: boolean;
  readonly iterations?: number;
  readonly N?: boolean;
}

function iterationCount(text: string): number {
  if (wholeNumber(text) >= 1) return Number(text);
  throw new InvalidArgumentError('It must be at least 1, since the last iteration only aligns.');
}

export const FAST_ALIGN_OPTIONS: Option[] = [
  flag('-d, --favor-diagonal', 'favour links near the diagonal').conflicts('model'),
  flag('-o, --optimize-tension', 'learn how strongly'),
  flag('-v, --variational-bayes', 'keep rare words from collecting links'),
  flag('-r, --reverse', 'predict the source from the target').conflicts('direction'),
  flag(
    '-I, --iterations <n>',
    'of which the last only aligns (default: 5, so 4 updates)',
    iterationCount,
  ).conflicts('maxIter'),
  flag('-N', 'no empty word'),
  flag(
    '-q, --null-probability <x>',
    "the empty word's probability (default: 0.08; hmm 0.2)",
    number,
  ),
  flag('-T, --tension <x>', 'the first tension; implies -d (default: 4)', number),
  flag('-a, --alpha <x>', 'the prior of -v (default: 0.01)', number),
];

export const MODEL_OPTIONS: Option[] = [
  flag('--model <name>', 'best (the fewest errors), hmm, diagonal (-d -o -v), ibm2 or ibm1'),
  flag('--direction <name>', 'forward, reverse or both (default: forward)'),
  flag('--heuristic <name>', 'how both are combined, such as grow-diag-final-and'),
  flag('--lowercase', 'take no notice of case'),
  flag('--prefix <n>', 'keep so many letters of each word', number),
  flag('--max-iter <n>', 'the number of updates', number),
  flag('--ibm1-iter <n>', 'Model 1 updates before ibm2 or hmm (default: 5)', number),
  flag('--tol <x>', 'stop at a smaller gain in log-likelihood (default: 0)', number),
  flag('--no-optimize-tension', 'with --model diagonal, keep the tension'),
  flag('--no-variational-bayes', 'with --model diagonal, use plain EM'),
  flag('--random-state <n>', 'no effect, since nothing is random', number).hideHelp(),
  flag('--n-init <n>', 'no effect, since nothing is random', number).hideHelp(),
  flag('--use-null', 'the default').hideHelp(),
  flag('--no-use-null', 'the same as -N').hideHelp(),
];

const LONG_FLAGS: Record<string, string> = {
  '--favor_diagonal': '-d',
  '--optimize_tension': '-o',
  '--variational_bayes': '-v',
  '--no_null_word': '-N',
  '--p0': '-q',
  '--diagonal_tension': '-T',
  '--conditional_probabilities': '-p',
  '--beam_threshold': '-t',
  '--thread_buffer_size': '-b',
  '--force_align': '-f',
  '--mean_srclen_multiplier': '-m',
};

/** Turns a long flag of fast_align, such as `--p0`, into its letter. Other arguments stay. */
export function toShortFlag(argument: string): string {
  return argument.replace(/^(--\w+)(=|$)/, (whole, name: string) => LONG_FLAGS[name] ?? whole);
}

/** Without `--model`, what is not asked for is off, as in fast_align. With it, the library's defaults hold. */
export function alignerOptions(flags: TrainingFlags): WordAlignerOptions {
  const given: TrainingFlags = valuesOf([...FAST_ALIGN_OPTIONS, ...MODEL_OPTIONS], flags);
  const { favorDiagonal, reverse, iterations, N: noNull, ...own } = given;
  const plain: WordAlignerOptions = {
    model: favorDiagonal || own.tension !== undefined ? 'diagonal' : 'ibm1',
    maxIter: 4,
    optimizeTension: false,
    variationalBayes: false,
  };
  if (iterations === 1 && own.model) {
    throw new InputError(
      '-I 1 makes no update, so --model would learn nothing. Give -I 2 or more.',
    );
  }
  return {
    ...(own.model ? {} : plain),
    ...own,
    ...(noNull && { useNull: false }),
    ...(reverse && { direction: 'reverse' }),
    ...(iterations && { maxIter: iterations - 1 }),
    // The one update is of a stand-in corpus: see `train`.
    ...(iterations === 1 && { maxIter: 1, optimizeTension: false }),
  };
}
