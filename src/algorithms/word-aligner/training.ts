import { total } from '../../core/arrays.js';
import type { Task } from '../../core/task.js';
import { type Control, iterate, type Outcome, type Step } from '../shared/iterate.js';
import { inBatches } from './corpus/corpus.js';
import { indexPositions } from './corpus/position-index.js';
import { Vocabulary } from './corpus/vocabulary.js';
import { firstJumps, jumpsFrom } from './models/jumps.js';
import { Lexicon } from './models/lexicon.js';
import { type Distortion, type Learned, priorsOf, uniformPrior } from './models/parameters.js';
import {
  type Direction,
  type Engine,
  type Evidence,
  lengthOf,
  type Trainer,
  waysOf,
} from './models/types.js';
import type { AlignerSettings } from './options.js';

/** What the host keeps between updates. The tables stay with the trainer. */
export interface Climb extends Distortion {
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
  const takesPrior = model === 'diagonal' || model === 'ibm1';
  const alpha = takesPrior && variationalBayes ? settings.alpha : 0;
  let tokens = 0;
  let prior = 0;
  let uniformWords = 0;
  for (const way of waysOf(direction)) {
    way.weights.forEach((weight, pair) => {
      const length = weight * lengthOf(way.generated, pair);
      tokens += length;
      prior += weight * uniformPrior(way, pair);
      uniformWords -= length * Math.log(way.generated.words.length);
    });
  }
  return async (climb) => {
    const priors = priorsOf(settings, climb);
    const [{ diagonal, markov }] = priors;
    const evidence = await trainer.update({ tables, priors, alpha });
    // Tables start as ones, which stand for uniform distributions.
    const positions = diagonal || markov || climb.positionUpdates > 0 ? 0 : prior;
    const words = climb.updates > 0 ? 0 : uniformWords;
    const logLikelihood =
      (total(evidence.map((way) => way.logLikelihood)) + positions + words) / tokens;
    const state = {
      tension:
        diagonal && optimizeTension
          ? nextTension(climb.tension, evidence[0], tokens)
          : climb.tension,
      jumps: markov && evidence.map((way) => jumpsFrom(way.jumps)),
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

/** One run of EM, from uniform tables. */
export async function train(
  engine: Engine,
  direction: Direction,
  settings: AlignerSettings,
  task: Task,
  report: Control<Climb>['report'],
): Promise<Outcome<Omit<Learned, 'reverse'>>> {
  const { model, ibm1Iter, maxIter, tol, tension } = settings;
  const places =
    model === 'ibm2' ? await indexPositions(inBatches(direction, Infinity)[0], task) : undefined;
  const isChained = model === 'hmm';
  return engine.train({ direction, positions: places, isChained }, async (trainer) => {
    let climb: Climb = { tension, logLikelihood: -Infinity, updates: 0, positionUpdates: 0 };
    if ((places || isChained) && ibm1Iter > 0) {
      const control = { maxIter: ibm1Iter, tol: 0, task, report };
      const { state } = await iterate(climb, stepper(trainer, direction, settings, 1), control);
      climb = { ...state, logLikelihood: -Infinity };
    }
    if (isChained) climb = { ...climb, jumps: waysOf(direction).map(firstJumps) };
    const step = stepper(trainer, direction, settings, places ? 2 : 1);
    const outcome = await iterate(climb, step, { maxIter, tol, task, report });
    const tables = await trainer.tables();
    const [given, generated] = [direction.given, direction.generated].map(
      (side) => new Vocabulary(side.words),
    );
    const { rowStarts, columnOf } = trainer.words;
    const probabilities = tables.slice(0, waysOf(direction).length);
    const state = {
      lexicon: new Lexicon(given, generated, { rowStarts, columnOf, probabilities }),
      positions: places && { shapes: places.shapes, probabilities: tables[1] },
      tension: outcome.state.tension,
      jumps: outcome.state.jumps,
    };
    return { ...outcome, state };
  });
}
