import { total } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { type Control, iterate, type Outcome, type Step } from '../shared/iterate.js';
import { type DirectedCorpus, eachDirection, inBatches, lengthOf } from './corpus/bitext.js';
import { indexPositions } from './corpus/position-index.js';
import { Vocabulary } from './corpus/vocabulary.js';
import { initialJumps, jumpsFrom } from './models/jumps.js';
import { Lexicon } from './models/lexicon.js';
import {
  type AlignmentModel,
  type Distortion,
  priorsOf,
  uniformPrior,
} from './models/parameters.js';
import type { AlignmentEngine, AlignmentStatistics, Trainer } from './models/types.js';
import type { AlignerSettings } from './options.js';

/** The parameters that the host keeps between updates. The tables stay with the trainer. */
export interface TrainingState extends Distortion {
  /** The mean log-likelihood of a generated token in the last E-step. */
  readonly logLikelihood: number;
  /** Whether each table has had an update. */
  readonly hasWords: boolean;
  readonly hasPositions: boolean;
}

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
): (state: TrainingState) => Promise<Step<TrainingState>> {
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
    const statistics = await trainer.update({ usePositions, priors, alpha });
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

/**
 * Trains one direction, or both jointly. Model 2 and the HMM start from a few updates of Model 1.
 */
export async function train(
  engine: AlignmentEngine,
  text: DirectedCorpus,
  settings: AlignerSettings,
  task: Task,
  report: Control<TrainingState>['report'],
): Promise<Outcome<Omit<AlignmentModel, 'reverse'>>> {
  const { model, ibm1Iter, maxIter, tol, tension } = settings;
  const isHmm = model === 'hmm';
  const usePositions = model === 'ibm2';
  const index = usePositions ? await indexPositions(inBatches(text, Infinity)[0], task) : undefined;
  const trainer = await engine.startTraining({ text, positions: index, isHmm });
  try {
    let start: TrainingState = {
      tension,
      logLikelihood: -Infinity,
      hasWords: false,
      hasPositions: false,
    };
    if ((usePositions || isHmm) && ibm1Iter > 0) {
      const ibm1Step = emStep(trainer, text, settings, false);
      const ibm1 = await iterate(start, ibm1Step, { maxIter: ibm1Iter, tol: 0, task, report });
      start = { ...ibm1.state, logLikelihood: -Infinity };
    }
    if (isHmm) start = { ...start, jumps: eachDirection(text).map(initialJumps) };
    const step = emStep(trainer, text, settings, usePositions);
    const outcome = await iterate(start, step, { maxIter, tol, task, report });
    const lexicon = await learnedLexicon(trainer, text);
    const [probabilities] = await trainer.probabilities('positions');
    const positions = index && { shapes: index.shapes, probabilities };
    return { ...outcome, state: { ...outcome.state, lexicon, positions } };
  } finally {
    trainer.release();
  }
}

async function learnedLexicon(
  trainer: Trainer,
  { given, generated }: DirectedCorpus,
): Promise<Lexicon> {
  const { rowStarts, columnOf } = trainer.words;
  const table = { rowStarts, columnOf, probabilities: await trainer.probabilities('words') };
  return new Lexicon(new Vocabulary(given.words), new Vocabulary(generated.words), table);
}
