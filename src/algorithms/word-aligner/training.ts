import { floatsFor } from '#aligner-threads';
import { total } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { type Control, iterate, type Outcome, type Step } from '../shared/iterate.js';
import { type DirectedCorpus, eachDirection, inBatches, lengthOf } from './corpus/bitext.js';
import { indexPositions } from './corpus/position-index.js';
import { Vocabulary } from './corpus/vocabulary.js';
import { eachRow, type WordPairs } from './corpus/word-pairs.js';
import {
  type Evidence,
  frequenciesBefore,
  frequenciesIn,
  keepUnseenRows,
  keptShare,
  knownPairs,
  weighEvidence,
} from './evidence.js';
import { initialJumps, jumpsFrom } from './models/jumps.js';
import { Lexicon } from './models/lexicon.js';
import {
  type AlignmentModel,
  type Distortion,
  positionValues,
  priorsOf,
  uniformPrior,
} from './models/parameters.js';
import { IN_TRAINING, StemTables, sheetFor } from './models/stems.js';
import {
  type AlignmentEngine,
  type AlignmentStatistics,
  type EmUpdate,
  LEAST_PROBABILITY,
  type Trainer,
  type WordTable,
} from './models/types.js';
import { type AlignerSettings, isHmm } from './options.js';

/** The parameters that the host keeps between updates. The tables stay with the trainer. */
export interface TrainingState extends Distortion {
  /** The mean log-likelihood of a generated token in the last E-step. */
  readonly logLikelihood: number;
  /** Whether each table has had an update. */
  readonly hasWords: boolean;
  readonly hasPositions: boolean;
}

type EmStep = (state: TrainingState) => Promise<Step<TrainingState>>;

const TENSIONS = { least: 0.1, most: 14 };

/**
 * Takes half of a Newton step on the expected log-likelihood. A whole step would sharpen the prior
 * before the translations are good enough to guide it.
 */
function nextTension(
  tension: number,
  { slope, curvature }: AlignmentStatistics,
  tokens: number,
): number {
  const step = curvature > 1e-6 * tokens ? slope / curvature / 2 : 0;
  return Math.min(Math.max(tension + step, TENSIONS.least), TENSIONS.most);
}

/** Makes the function that runs one EM update, for `iterate` to repeat. */
function emStep(
  trainer: Trainer,
  text: DirectedCorpus,
  settings: AlignerSettings,
  usePositions: boolean,
  estimate: EmUpdate['estimate'],
): EmStep {
  const { model, optimizeTension, variationalBayes } = settings;
  const learnsTension = model === 'diagonal' && optimizeTension;
  const takesPrior = model === 'diagonal' || model === 'ibm1';
  const alpha = takesPrior && variationalBayes ? settings.alpha : 0;
  let tokens = 0;
  let prior = 0;
  let uniformWords = 0;
  for (const direction of eachDirection(text)) {
    direction.weights.forEach((weight, pair) => {
      const length = weight * lengthOf(direction.generated, pair);
      tokens += length;
      prior += weight * uniformPrior(direction, pair);
      uniformWords -= length * Math.log(direction.generated.words.length);
    });
  }
  return async (state) => {
    const priors = priorsOf(settings, state);
    const [{ diagonal, markov }] = priors;
    const statistics = await trainer.update({ usePositions, priors, alpha, estimate });
    // A table starts as ones, so until its first update the uniform probabilities are added here.
    const positions = diagonal || markov || state.hasPositions ? 0 : prior;
    const words = state.hasWords ? 0 : uniformWords;
    const logLikelihood =
      (total(statistics.map((direction) => direction.logLikelihood)) + positions + words) / tokens;
    const next = {
      tension: learnsTension ? nextTension(state.tension, statistics[0], tokens) : state.tension,
      jumps: markov && statistics.map((direction) => jumpsFrom(direction.jumps)),
      logLikelihood,
      hasWords: true,
      hasPositions: usePositions,
    };
    const change = Math.abs(logLikelihood - state.logLikelihood);
    return { state: next, objective: logLikelihood, change };
  };
}

/** The same update, after which the word order is still the earlier model's by `share`. */
function leaningOn(earlier: Distortion, share: number, step: EmStep): EmStep {
  const mixed = (now: number, before = now): number => now + share * (before - now);
  return async (last) => {
    const next = await step(last);
    const tension = mixed(next.state.tension, earlier.tension);
    const jumps = next.state.jumps?.map((weights, direction) =>
      weights.map((weight, kind) => mixed(weight, earlier.jumps?.[direction][kind])),
    );
    return { ...next, state: { ...next.state, tension, jumps } };
  };
}

/** By then, enough pairs of words are sure to show how the alphabets correspond. */
const UPDATES_BEFORE_LETTERS = 3;

/** The M-step of `'best'`, and the table that its last counts make. */
function stemEstimator(
  { given, generated }: DirectedCorpus,
  words: WordPairs,
  task: Task,
): { estimate: NonNullable<EmUpdate['estimate']>; table(): Promise<WordTable> } {
  const { rowStarts, columnOf } = words;
  const counts = floatsFor(words);
  const table = { rowStarts, columnOf, counts };
  const tables = new StemTables([given.words, generated.words], table);
  const sheet = sheetFor(table, floatsFor(words));
  let query = tables.query();
  let updates = 0;
  return {
    async estimate(expected) {
      counts.set(expected);
      await tables.pool(task);
      if (++updates === UPDATES_BEFORE_LETTERS) {
        await tables.learnLetters(task);
        query = tables.query();
      }
      await tables.fill(query, sheet, task, IN_TRAINING);
      // The sheet keeps the factors for spelling.
      query = { ...query, spellings: undefined };
      return sheet.probabilities;
    },
    async table() {
      const [forward] = sheet.probabilities;
      await eachRow(rowStarts, task, (_, start, end) => {
        const sum = total(counts.subarray(columnOf[start] === 0 ? start + 1 : start, end));
        for (let at = start; at < end; at++)
          forward[at] = Math.min(Math.max(counts[at] / sum || 0, LEAST_PROBABILITY), 1);
      });
      return { ...table, probabilities: [forward] };
    },
  };
}

/**
 * Trains one direction, or both jointly. Model 2 and the HMM start from `ibm1Iter` updates of Model 1.
 */
export async function train(
  engine: AlignmentEngine,
  text: DirectedCorpus,
  evidence: Evidence,
  settings: AlignerSettings,
  task: Task,
  report: Control<TrainingState>['report'],
): Promise<Outcome<Omit<AlignmentModel, 'reverse'>>> {
  const { model, ibm1Iter, maxIter, tol } = settings;
  const { earlier } = evidence;
  const usePositions = model === 'ibm2';
  const [whole] = usePositions ? inBatches(text, Infinity) : [];
  const index = whole && (await indexPositions(whole, task));
  const known = await knownPairs(evidence, text, task);
  const seen = frequenciesIn(text, evidence.hints);
  const before = earlier ? frequenciesBefore(earlier, seen) : seen;
  const trainer = await engine.startTraining({
    text,
    positions: index,
    isHmm: isHmm(settings),
    known,
  });
  try {
    const { rowStarts, columnOf } = trainer.words;
    const stems = model === 'best' ? stemEstimator(text, trainer.words, task) : undefined;
    if (known) {
      const { counts, start } = await weighEvidence(
        evidence,
        trainer.words,
        text.joint,
        seen,
        task,
      );
      await trainer.setPrior(counts);
      await trainer.write('words', stems && earlier ? await stems.estimate(start[0]) : start);
    }
    if (earlier?.positions) {
      const { values } = await positionValues(earlier.positions, whole, task);
      await trainer.write('positions', [values as Float32Array]);
    }
    let start: TrainingState = {
      tension: (earlier ?? settings).tension,
      logLikelihood: -Infinity,
      hasWords: Boolean(known),
      hasPositions: Boolean(earlier?.positions),
    };
    if ((usePositions || isHmm(settings)) && ibm1Iter > 0) {
      const ibm1Step = emStep(trainer, text, settings, false, stems?.estimate);
      const ibm1 = await iterate(start, ibm1Step, { maxIter: ibm1Iter, tol: 0, task, report });
      start = { ...ibm1.state, logLikelihood: -Infinity };
    }
    if (isHmm(settings))
      start = { ...start, jumps: earlier?.jumps ?? eachDirection(text).map(initialJumps) };
    const step = emStep(trainer, text, settings, usePositions, stems?.estimate);
    const steadied = earlier && leaningOn(earlier, keptShare(before[0][0], seen[0][0]), step);
    const outcome = await iterate(start, steadied ?? step, { maxIter, tol, task, report });
    const table = stems
      ? await stems.table()
      : { rowStarts, columnOf, probabilities: await trainer.probabilities('words') };
    if (!text.joint) keepUnseenRows(table, evidence, seen[0]);
    const [given, generated] = [text.given, text.generated].map(
      ({ words }) => new Vocabulary(words),
    );
    const lexicon = new Lexicon(given, generated, table);
    const [probabilities] = await trainer.probabilities('positions');
    const positions = index && { shapes: index.shapes, probabilities };
    const frequencies = seen.map((now, side) =>
      now.map((frequency, word) => Math.max(frequency, before[side][word] ?? 0)),
    );
    return { ...outcome, state: { ...outcome.state, lexicon, positions, frequencies } };
  } finally {
    trainer.release();
  }
}
