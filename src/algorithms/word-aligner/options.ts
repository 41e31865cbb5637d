import * as v from 'valibot';
import { oneBackendSchema } from '../../backends/choice.js';
import {
  flag,
  numberThat,
  oneOf,
  optional,
  parse,
  type Schema,
  satisfying,
  wholeNumber,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions } from '../../core/types.js';
import { commonEntries, warmStartSchema } from '../shared/options.js';
import type { DictionaryEntry } from './corpus/corpus.js';
import { MAX_PAIR_WEIGHT } from './corpus/limits.js';
import { HEURISTICS, type Heuristic } from './links.js';

/** Options of `WordAligner`. `maxIter` counts EM updates, and is 5 by default; `tol` is 0. */
export interface WordAlignerOptions extends CommonOptions {
  /** Default `'diagonal'`, which is fast_align's `-d -o -v`. `'best'` makes the fewest errors, and needs no other option. */
  model?: 'ibm1' | 'ibm2' | 'diagonal' | 'hmm' | 'best';
  /** Model 1 updates before those of `'ibm2'` or `'hmm'`. Default 5. */
  ibm1Iter?: number;
  /**
   * `'forward'`, the default, gives each target word at most one link. With `'both'`, the directions of
   * `'hmm'` train to agree. Links are always source-first.
   */
  direction?: 'forward' | 'reverse' | 'both';
  /**
   * How `'both'` combines the two directions. The default makes the fewest errors: `'posterior'` for
   * `'hmm'` and `'best'`, which alone have it, and otherwise `'intersect'`.
   */
  heuristic?: Heuristic | 'posterior';
  /** Whether a word may come from the empty word, and so stay unlinked. Default true. */
  useNull?: boolean;
  /** The empty word's probability. Default 0.08 for `'diagonal'`, and 0.2 for `'hmm'`. */
  nullProbability?: number;
  /** For `'diagonal'`: how strongly links keep to the diagonal at the start. Default 4. */
  tension?: number;
  /** For `'diagonal'`: whether to learn the tension, from 0.1 to 14. Default true. */
  optimizeTension?: boolean;
  /** For `'diagonal'` (default true) and `'ibm1'` (false): whether to keep rare words from collecting links. */
  variationalBayes?: boolean;
  /** The Dirichlet prior of `variationalBayes`. Default 0.01. */
  alpha?: number;
  /** Whether words that differ only in case count as one. Default false, but always true for `'best'`. */
  lowercase?: boolean;
  /** Keeps only so many letters of each word. Not for `'best'`, which weighs several lengths itself. */
  prefix?: number;
  /** `[source, target]` or `[source, target, weight]` entries. Each counts as `weight` sightings, by default 1. */
  dictionary?: readonly DictionaryEntry[];
  /** Whether `fit` goes on from the present model, and adds to its words. Default false. */
  warmStart?: boolean;
}

type Unset = 'prefix' | 'dictionary';

export type AlignerSettings = Required<Omit<WordAlignerOptions, Unset>> &
  Pick<WordAlignerOptions, Unset>;

/** `'best'` is an HMM too, with another table. */
export function isHmm(options?: WordAlignerOptions): boolean {
  return options?.model === 'hmm' || options?.model === 'best';
}

function between(least: number, most: number): Schema<number> {
  return numberThat(
    (value) => value >= least && value <= most,
    `a number from ${least} to ${most}`,
  );
}

/** Up to a tension of 40, the smallest prior times the smallest probability fits in float32. */
export function tensionSchema(): Schema<number> {
  return between(0, 40);
}

function dictionarySchema(): Schema<readonly DictionaryEntry[]> {
  const isWord = (word: unknown): boolean => typeof word === 'string' && word.trim() !== '';
  const isEntry = (entry: unknown): boolean =>
    Array.isArray(entry) &&
    entry.length <= 3 &&
    isWord(entry[0]) &&
    isWord(entry[1]) &&
    v.is(between(0, MAX_PAIR_WEIGHT), entry[2] ?? 1);
  const what = '[source, target] or [source, target, weight], with a weight from 0 to 1e12';
  const entry = v.pipe(
    satisfying<DictionaryEntry>(isEntry, what),
    v.transform((given) => given.slice()),
  );
  return v.array(entry, "a list of entries, such as [['house', 'maison']]");
}

export function checkOptions(options: WordAlignerOptions | undefined): AlignerSettings {
  const isBest = options?.model === 'best';
  const choice = <Value>(schema: Schema<Value>, usual: Value, best: Value): Schema<Value> =>
    isBest
      ? withDefault(
          satisfying<Value>((value) => value === best, "left out for model 'best'"),
          best,
        )
      : withDefault(schema, usual);
  const entries = {
    model: withDefault(oneOf(['ibm1', 'ibm2', 'diagonal', 'hmm', 'best']), 'diagonal'),
    ibm1Iter: withDefault(wholeNumber(0), 5),
    direction: choice(oneOf(['forward', 'reverse', 'both']), 'forward', 'both'),
    heuristic: isHmm(options)
      ? withDefault(oneOf(['posterior', ...HEURISTICS]), 'posterior')
      : withDefault(oneOf(HEURISTICS), 'intersect'),
    useNull: choice(flag(), true, true),
    nullProbability: withDefault(between(0, 0.99), isHmm(options) ? 0.2 : 0.08),
    tension: withDefault(tensionSchema(), 4),
    optimizeTension: withDefault(flag(), true),
    variationalBayes: withDefault(flag(), options?.model !== 'ibm1'),
    alpha: withDefault(between(1e-6, 1000), 0.01),
    lowercase: choice(flag(), false, true),
    prefix: choice(optional(wholeNumber(1)), undefined, undefined),
    dictionary: optional(dictionarySchema()),
    warmStart: warmStartSchema(),
    ...commonEntries(5, 0),
    backend: oneBackendSchema(),
  };
  return parse<AlignerSettings>('WordAligner', entries, options);
}
