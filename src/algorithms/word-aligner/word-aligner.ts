import { backendSchema } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { range, total } from '../../core/arrays.js';
import { callEntries, fitEntries } from '../../core/call-options.js';
import { flag, optional, parse } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { CallOptions, FitOptions } from '../../core/types.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import { Fittable, warnOnConsole } from '../shared/fittable.js';
import type { Outcome, Step } from '../shared/iterate.js';
import { type LoadOptions, loading } from '../shared/saving.js';
import {
  assessDecoding,
  assessTraining,
  mostUpdates,
  skippedWarnings,
  tooLongWarnings,
} from './assess.js';
import { lengthOf } from './corpus/bitext.js';
import { type Hint, type ParallelCorpus, readCorpus, type TextPair } from './corpus/corpus.js';
import { formOf } from './corpus/word-forms.js';
import { type Decoding, decodeCorpus, mergedLinks } from './decoding.js';
import { engineOn } from './engine.js';
import type { Link } from './links.js';
import type { Lexicon, Translation } from './models/lexicon.js';
import { type AlignmentModel, directionOf, runsOf, wordsOf } from './models/parameters.js';
import { type AlignerSettings, checkOptions, type WordAlignerOptions } from './options.js';
import { pack, unpack } from './saving.js';
import { type TrainingState, train } from './training.js';

const NAME = 'WordAligner';

/** What `onProgress` can read while an aligner trains. */
export interface AlignerParameters {
  /** Only `'diagonal'` learns it. */
  readonly tension: number;
}

/** Taken by `align` and `score`. */
export interface AlignOptions extends CallOptions, Pick<FitOptions<never>, 'onWarning'> {}

/** Finds which words of a sentence translate which, by EM on a parallel corpus. */
export class WordAligner extends Fittable<
  AlignerSettings,
  { readonly runs: readonly AlignmentModel[] }
> {
  constructor(options?: WordAlignerOptions) {
    super(NAME, checkOptions(options));
  }

  /** Reads the bytes that `save` returned. */
  static load(bytes: Uint8Array | ArrayBuffer, options?: LoadOptions): WordAligner {
    const owner = `${NAME}.load`;
    const entries = { backend: backendSchema(), warmStart: optional(flag()) };
    const { backend, warmStart } = parse(owner, entries, options);
    return loading(owner, 'the whole Uint8Array from save()', () => {
      const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
      if (!ArrayBuffer.isView(view)) throw new Error('It is not bytes.');
      const { settings, runs, fit } = unpack(
        view,
        warmStart === undefined ? { backend } : { backend, warmStart },
      );
      const aligner = new WordAligner(settings);
      aligner.fitted = { runs, fit };
      return aligner;
    });
  }

  /** The learned tension of the `'diagonal'` model, in its first direction. */
  get tension(): number {
    return this.current.runs[0].tension;
  }

  /** Trains on any iterable of pairs, which is read once. If that fails, the model stays as it was. */
  async fit(pairs: Iterable<TextPair>, options?: FitOptions<AlignerParameters>): Promise<this> {
    const earlier = this.settings.warmStart ? this.fitted?.runs : undefined;
    let { settings } = this;
    const call = parse<FitOptions<AlignerParameters>>(`${NAME}.fit`, fitEntries(), options);
    const task = new Task(call.signal);
    const log = this.beginFit(call.onWarning);
    const { warn } = log;
    try {
      const corpus = await readCorpus(pairs, task, settings, {
        sampleWeight: call.sampleWeight,
        dictionary: settings.dictionary,
        known: earlier && wordsOf(earlier[0]),
      });
      // A model that goes on is past the updates of Model 1, unless it has far more to learn than it knows.
      const pairsBefore = earlier?.[0].frequencies?.[0][0] ?? Infinity;
      if (earlier && total(corpus.weights) <= 2 * pairsBefore)
        settings = { ...settings, ibm1Iter: 0 };
      const maxIter = mostUpdates(settings);
      const demand = assessTraining(corpus, settings);
      [...skippedWarnings(corpus.empty, 'an empty side'), ...tooLongWarnings(corpus)].forEach(warn);
      const placement = new Placement(settings.backend, demand, warn);
      await placement.retrying(async () => {
        const [backend] = await placement.choose();
        let iteration = 0;
        const report = (
          _: number,
          { objective, state: { tension } }: Step<TrainingState>,
        ): unknown =>
          call.onProgress?.({
            iteration: ++iteration,
            maxIter,
            objective,
            parameters: async () => ({ tension }),
          });
        const outcomes: Outcome<AlignmentModel>[] = [];
        for (const reverse of runsOf(settings)) {
          const direction = directionOf(corpus, reverse, settings);
          const hints = corpus.hints.map(
            (hint): Hint => (reverse ? [hint[1], hint[0], hint[2]] : hint),
          );
          const evidence = { hints, earlier: earlier?.[outcomes.length] };
          const outcome = await train(
            engineOn(backend, task),
            direction,
            evidence,
            settings,
            task,
            report,
          );
          outcomes.push({ ...outcome, state: { ...outcome.state, reverse } });
        }
        const nIter = Math.max(...outcomes.map((outcome) => outcome.nIter));
        const converged = outcomes.every((outcome) => outcome.converged);
        const runs = outcomes.map(({ state }) => state);
        this.keep({ runs }, { nIter, converged, backend: backend.name, warnings: [] }, log);
      });
    } finally {
      this.endFit();
    }
    return this;
  }

  /** Each pair's best links. The text may be new: an unseen word aligns by position, or to nothing. */
  async align(pairs: Iterable<TextPair>, options?: AlignOptions): Promise<Link[][]> {
    const { decodings } = await this.decode(pairs, options);
    return mergedLinks(decodings, this.settings, new Task(options?.signal));
  }

  /** Each pair's log-probability, for `'both'` the mean of the two. −Infinity for a skipped pair. */
  async score(pairs: Iterable<TextPair>, options?: AlignOptions): Promise<Float64Array> {
    const [first, second = first] = (await this.decode(pairs, options)).decodings;
    return new Float64Array(first.text.pairs).map(
      (_, pair) => (first.scoreOf(pair) + second.scoreOf(pair)) / 2,
    );
  }

  /**
   * How likely each link of a pair is, with a row for each source word. With two directions, it is the
   * product of their posteriors. A skipped pair has no rows.
   */
  async linkProbabilities(pair: TextPair, options?: AlignOptions): Promise<ResultMatrix> {
    return (await this.matricesOf([pair], options))[0];
  }

  /**
   * t(target | source), or 0 for words never seen together. `null` is the empty word. A `'reverse'`
   * model has only t(source | target), so here and below it takes the target word first.
   */
  probability(source: string | null, target: string): number {
    return this.lexicon.probability(this.wordOf(source), this.wordOf(target) as string);
  }

  /** A word's likeliest translations, best first: `count` of them, or all. */
  translations(source: string | null, count = Infinity): Translation[] {
    const all = this.lexicon.translations(this.wordOf(source));
    return all.sort((a, b) => b.probability - a.probability).slice(0, Math.max(count, 0));
  }

  /** Every [source, target, probability] of the table. */
  *entries(): IterableIterator<[string | null, string, number]> {
    const { lexicon } = this;
    for (const source of [null, ...lexicon.given.words]) {
      for (const { word, probability } of lexicon.translations(source))
        yield [source, word, probability];
    }
  }

  /** The whole model, as `load` reads it. */
  save(): Uint8Array {
    return pack({ settings: this.settings, ...this.current });
  }

  private get lexicon(): Lexicon {
    return this.current.runs[0].lexicon;
  }

  private wordOf(token: string | null): string | null {
    return typeof token === 'string' ? formOf(token, this.settings) : token;
  }

  private async matricesOf(
    pairs: Iterable<TextPair>,
    options?: AlignOptions,
  ): Promise<ResultMatrix[]> {
    const { corpus, decodings } = await this.decode(pairs, options, true);
    return range(corpus.weights.length).map((pair) => {
      const [rows, columns] = [lengthOf(corpus.source, pair), lengthOf(corpus.target, pair)];
      const data = new Float64Array(rows * columns).fill(1);
      for (const decoding of decodings) decoding.weighByPosteriors(pair, data);
      // ml-matrix cannot work out the shape of a matrix without entries.
      return Object.assign(resultMatrix(new Float64Array(1), 1), { rows, columns, data });
    });
  }

  /** Only the CPU keeps posteriors. */
  private async decode(
    pairs: Iterable<TextPair>,
    options?: AlignOptions,
    keepsPosteriors?: boolean,
  ): Promise<{ corpus: ParallelCorpus; decodings: Decoding[] }> {
    const { settings } = this;
    const { runs } = this.current;
    const entries = { ...callEntries(), onWarning: fitEntries().onWarning };
    const { signal, onWarning: warn = warnOnConsole } = parse<AlignOptions>(NAME, entries, options);
    const task = new Task(signal);
    const corpus = await readCorpus(pairs, task, settings);
    tooLongWarnings(corpus).forEach((warning) => warn(warning));
    const demand = assessDecoding(corpus, settings);
    const placement = new Placement(keepsPosteriors ? 'cpu' : settings.backend, demand, warn);
    return placement.retrying(async () => {
      const [backend] = await placement.choose();
      const decodings: Decoding[] = [];
      for (const run of runs)
        decodings.push(
          ...(await decodeCorpus(
            engineOn(backend, task),
            corpus,
            run,
            settings,
            task,
            keepsPosteriors,
          )),
        );
      return { corpus, decodings };
    });
  }
}
