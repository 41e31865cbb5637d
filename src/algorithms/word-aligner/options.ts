import { oneBackendSchema } from '../../backends/choice.js';
import {
  flag,
  numberThat,
  oneOf,
  parse,
  type Schema,
  wholeNumber,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions } from '../../core/types.js';
import { commonEntries } from '../shared/options.js';
import { HEURISTICS, type Heuristic } from './links.js';

/** Options of `WordAligner`. `maxIter` counts EM updates, and is 5 by default; `tol` is 0. */
export interface WordAlignerOptions extends CommonOptions {
  /** Default `'diagonal'`, which is fast_align's `-d -o -v`. `'hmm'` in both directions makes the fewest errors. */
  model?: 'ibm1' | 'ibm2' | 'diagonal' | 'hmm';
  /** Model 1 updates before those of `'ibm2'` or `'hmm'`. Default 5. */
  ibm1Iter?: number;
  /**
   * `'forward'`, the default, gives each target word at most one link. With `'both'`, the directions of
   * `'hmm'` train to agree. Links are always source-first.
   */
  direction?: 'forward' | 'reverse' | 'both';
  /**
   * How `'both'` combines the two directions. The default makes the fewest errors: `'posterior'` for
   * `'hmm'`, which alone has it, and otherwise `'intersect'`.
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
}

export type AlignerSettings = Required<WordAlignerOptions>;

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

export function checkOptions(options: WordAlignerOptions | undefined): AlignerSettings {
  const isHmm = options?.model === 'hmm';
  const entries = {
    model: withDefault(oneOf(['ibm1', 'ibm2', 'diagonal', 'hmm']), 'diagonal'),
    ibm1Iter: withDefault(wholeNumber(0), 5),
    direction: withDefault(oneOf(['forward', 'reverse', 'both']), 'forward'),
    heuristic: isHmm
      ? withDefault(oneOf(['posterior', ...HEURISTICS]), 'posterior')
      : withDefault(oneOf(HEURISTICS), 'intersect'),
    useNull: withDefault(flag(), true),
    nullProbability: withDefault(between(0, 0.99), isHmm ? 0.2 : 0.08),
    tension: withDefault(tensionSchema(), 4),
    optimizeTension: withDefault(flag(), true),
    variationalBayes: withDefault(flag(), options?.model !== 'ibm1'),
    alpha: withDefault(between(1e-6, 1000), 0.01),
    ...commonEntries(5, 0),
    backend: oneBackendSchema(),
  };
  return parse<AlignerSettings>('WordAligner', entries, options);
}
