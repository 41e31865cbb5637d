import {
  type Direction,
  type Engine,
  type Evidence,
  lengthOf,
  type Trainer,
} from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { indexPositions, indexWords } from '../../data/cell-index.js';
import { inBatches } from '../../data/corpus.js';
import { type Control, iterate, type Outcome, type Step } from '../iterate.js';
import { Lexicon } from './lexicon.js';
import { diagonalOf, type OneWay, uniformPrior } from './one-way.js';
import type { AlignerSettings } from './options.js';
import { Vocabulary } from './vocabulary.js';

/** What the host keeps between updates. The tables stay with the trainer. */
export interface Climb {
  readonly tension: number;
  /** The mean over generated tokens, in the last E-step. */
  readonly logLikelihood: number;
  readonly updates: number;
  readonly positionUpdates: number;
}

const TENSIONS = { least: 0.1, most: 14 };

/**
 * Half of a Newton step on the expected log-likelihood. Whole steps sharpen the prior faster than
 * the first, rough translations can bear.
 */
function nextTension(tension: number, { slope, curvature }: Evidence, tokens: number): number {
  const step = curvature > 1e-6 * tokens ? slope / curvature / 2 : 0;
  return Math.min(Math.max(tension + step, TENSIONS.least), TENSIONS.most);
}

function stepper(
  trainer: Trainer,
  direction: Direction,
  settings: AlignerSettings,
  tables: number,
): (climb: Climb) => Promise<Step<Climb>> {
  const { model, optimizeTension, variationalBayes } = settings;
  const alpha = model === 'diagonal' && variationalBayes ? settings.alpha : 0;
  let tokens = 0;
  let prior = 0;
  direction.weights.forEach((weight, pair) => {
    tokens += weight * lengthOf(direction.generated, pair);
    prior += weight * uniformPrior(direction, pair);
  });
  return async (climb) => {
    const diagonal = diagonalOf(settings, climb.tension);
    const evidence = await trainer.update({ tables, diagonal, alpha });
    // Tables start as ones, which stand for uniform distributions.
    const positions = diagonal || climb.positionUpdates > 0 ? 0 : prior / tokens;
    const words = climb.updates > 0 ? 0 : -Math.log(direction.generated.words.length);
    const logLikelihood = evidence.logLikelihood / tokens + positions + words;
    const state = {
      tension:
        diagonal && optimizeTension ? nextTension(climb.tension, evidence, tokens) : climb.tension,
      logLikelihood,
      updates: climb.updates + 1,
      positionUpdates: climb.positionUpdates + tables - 1,
    };
    return {
      state,
      objective: logLikelihood,
      change: Math.abs(logLikelihood - climb.logLikelihood),
    };
  };
}

/** EM in one direction, from uniform tables. */
export async function train(
  engine: Engine,
  direction: Direction,
  settings: AlignerSettings,
  task: Task,
  report: Control<Climb>['report'],
): Promise<Outcome<Omit<OneWay, 'reverse'>>> {
  const { model, ibm1Iter, maxIter, tol, tension } = settings;
  const [whole] = inBatches(direction, Infinity);
  const words = await indexWords(whole, task);
  const places = model === 'ibm2' ? await indexPositions(whole, task) : undefined;
  const indices = places ? [words, places] : [words];
  return engine.train(direction, indices, async (trainer) => {
    let climb: Climb = { tension, logLikelihood: -Infinity, updates: 0, positionUpdates: 0 };
    if (places && ibm1Iter > 0) {
      const control = { maxIter: ibm1Iter, tol: 0, task, report };
      const { state } = await iterate(climb, stepper(trainer, direction, settings, 1), control);
      climb = { ...state, logLikelihood: -Infinity };
    }
    const step = stepper(trainer, direction, settings, indices.length);
    const outcome = await iterate(climb, step, { maxIter, tol, task, report });
    const [translations, probabilities] = await trainer.tables();
    const [given, generated] = [direction.given, direction.generated].map(
      (side) => new Vocabulary(side.words),
    );
    const lexicon = new Lexicon(given, generated, words.rowStarts, words.targets, translations);
    const positions = places && { shapes: places.shapes, probabilities };
    return { ...outcome, state: { lexicon, positions, tension: outcome.state.tension } };
  });
}
