import { NEVER } from '../layout.js';
import { each } from '../text.js';
import type { MeasureName } from './measures.js';

/**
 * What becomes of a row's scores. Four rows are folded at once, as the lanes of a vector. Each fold
 * writes two numbers for a row, to `first` and `second`, and may add to the workgroup's `terms`.
 */
export type FoldName =
  | 'nearest'
  | 'secondLook'
  | 'screen'
  | 'evidence'
  | 'logDensity'
  | 'memberships'
  | 'plainMemberships';

export interface Fold {
  /** The vectors that a thread keeps for four rows, and what they begin as. */
  readonly state: Readonly<Record<string, string>>;
  readonly settings?: readonly string[];
  readonly functions?: string;
  readonly hasTerms?: boolean;
  /** Takes `score0`, `score1` and so on, of the clusters from `k`, into `state`. */
  take(clusters: number): string;
  /** Takes another thread's state, `other`, into `state`. */
  readonly merge: string;
  /** Writes the results of the four rows number `four`. */
  readonly finish: string;
}

/** Declares the type of a fold's `state`. */
export function stateType({ state }: Fold): string {
  const fields = Object.keys(state).map((field) => `${field}: vec4f`);
  return `struct State { ${fields.join(', ')} }`;
}

/** A fold's state before its first score. */
export function firstState({ state }: Fold): string {
  const values = Object.keys(state).map((field) => state[field]);
  return `State(${values.join(', ')})`;
}

const FAR = `vec4f(${NEVER})`;

const takeNearest = (j: number, score: string): string => `
  state.label = select(state.label, vec4f(f32(k + ${j})), ${score} < state.least);
  state.least = min(state.least, ${score});`;

/** Of equals, the first cluster wins. */
const MERGE_NEAREST = `
  let wins = (other.least < state.least) | ((other.least == state.least) & (other.label < state.label));
  state.label = select(state.label, other.label, wins);
  state.least = min(state.least, other.least);`;

/** Each row's label, and its score. */
const nearest: Fold = {
  state: { least: FAR, label: 'vec4f()' },
  take: (clusters) => each(clusters, (j) => takeNearest(j, `score${j}`)),
  merge: MERGE_NEAREST,
  finish: 'first[four] = state.label; second[four] = state.least;',
};

/** The label of each row that a screen left in doubt. */
const secondLook: Fold = {
  ...nearest,
  finish: each(4, (i) => `first[rowAt(4 * four + ${i})] = state.label[${i}];`),
};

/**
 * Each row's label by dot products. A sum of D products is off by at most D roundings of its largest
 * partial sum. A row whose runner-up might win within that error is listed for a second look.
 */
function screen(columns: number): Fold {
  return {
    state: { ...nearest.state, runnerUp: FAR },
    functions: `
      fn errorOf(squaredNorm: vec4f, rowLength: vec4f) -> vec4f {
        let bounded = min(squaredNorm, vec4f(1e30));
        return ${2 * (columns + 4) * 2 ** -24} * fma(sqrt(bounded), rowLength, bounded) + 1e-30;
      }`,
    take: (clusters) => `
      let rowLength = sqrt(rowNorm);
      ${each(
        clusters,
        (j) => `{
          let lowest = score${j} - errorOf(vec4f(start${j}), rowLength);
          state.runnerUp = min(state.runnerUp, max(state.least, lowest));
          ${takeNearest(j, 'lowest')}
        }`,
      )}`,
    merge: `
      state.runnerUp = min(min(state.runnerUp, other.runnerUp), max(state.least, other.least));
      ${MERGE_NEAREST}`,
    finish: `
      first[four] = state.label;
      for (var i = 0u; i < 4; i++) {
        let k = u32(state.label[i]);
        let error = errorOf(vec4f(parameters[norms + k / 4][k % 4]), sqrt(rowNorm))[i];
        if (state.runnerUp[i] <= state.least[i] + 2 * error) {
          atomicStore(&doubtful[1 + atomicAdd(&doubtful[0], 1)], 4 * four + i);
        }
      }`,
  };
}

const leastOf = (clusters: number): string =>
  `var least = state.least; ${each(clusters, (j) => `least = min(least, score${j});`)}`;

/**
 * A running log-sum-exp. It writes a row's least score, and its weight over the sum of the densities
 * relative to that. The terms are the log-likelihood, the same by the likeliest alone, and the weight.
 */
const evidence: Fold = {
  state: { least: FAR, total: 'vec4f()' },
  hasTerms: true,
  functions: `fn relative(least: vec4f, score: vec4f) -> vec4f { return exp2(${Math.LOG2E / 2} * (least - score)); }`,
  take: (clusters) => `
    ${leastOf(clusters)}
    state.total *= relative(least, state.least);
    ${each(clusters, (j) => `state.total += relative(least, score${j});`)}
    state.least = least;`,
  merge: `
    let least = min(state.least, other.least);
    state.total = state.total * relative(least, state.least) + other.total * relative(least, other.least);
    state.least = least;`,
  finish: `
    let weight = weights[four];
    let peak = -0.5 * state.least;
    first[four] = state.least;
    second[four] = weight / state.total;
    rowTerms += vec4f(dot(weight, peak + log(state.total)), dot(weight, peak), dot(weight, vec4f(1)), 0);`,
};

const logDensity: Fold = {
  ...evidence,
  hasTerms: false,
  finish: 'first[four] = log(state.total) - 0.5 * state.least;',
};

/** Distances by dot products are at least this, so that they can be divided without a test. */
export const LEAST_DISTANCE = 1e-36;

/** (least / distance)^exponent. With a fuzziness of 2, the exponent is 1. */
export function closeness(isPlain: boolean, arePositive: boolean): string {
  const ratio = 'least / distance';
  if (isPlain && arePositive)
    return `fn closeness(least: vec4f, distance: vec4f) -> vec4f { return ${ratio}; }`;
  return `
    fn closeness(least: vec4f, distance: vec4f) -> vec4f {
      let share = select(vec4f(1), ${isPlain ? ratio : `pow(${ratio}, vec4f(settings.exponent))`}, distance > least);
      return select(share, vec4f(), distance > vec4f(1e37));
    }`;
}

/** A distance by dot products is trusted if it is at least this share of the row's squared length. */
export const TRUSTED_DISTANCE = 1 / 16;

/**
 * It writes a row's least distance, and w·u^power·e^lift for its nearest centre. The terms are the
 * objective (times e^lift), Σw·u², and the weight of the rows whose distances were measured again.
 */
function memberships(isPlain: boolean, byDots: boolean): Fold {
  const add = (distance: string, total: string, squares: string): string => `{
    let share = closeness(least, ${distance});
    total += share * ${total};
    squares += share * share * ${squares};
  }`;
  const begin = `var total = vec4f(); var squares = vec4f(); ${add('state.least', 'state.total', 'state.squares')}`;
  const end = 'state = State(least, total, squares);';
  const remeasured = byDots ? `dot(weight, step(state.least, ${TRUSTED_DISTANCE} * rowNorm))` : '0';
  return {
    state: { least: FAR, total: 'vec4f()', squares: 'vec4f()' },
    settings: ['exponent', 'power', 'lift'],
    hasTerms: true,
    functions: closeness(isPlain, byDots),
    take: (clusters) =>
      `${leastOf(clusters)} ${begin} ${each(clusters, (j) => add(`score${j}`, '1', '1'))} ${end}`,
    merge: `let least = min(state.least, other.least); ${begin} ${add('other.least', 'other.total', 'other.squares')} ${end}`,
    finish: `
      let weight = weights[four];
      let logTotal = log(state.total);
      let objective = state.least * exp(settings.lift - logTotal / settings.exponent);
      let crispness = state.squares / (state.total * state.total);
      first[four] = state.least;
      second[four] = weight * exp(settings.lift - settings.power * logTotal);
      rowTerms += vec4f(dot(weight, objective), dot(weight, crispness), ${remeasured}, 0);`,
  };
}

export function foldOf(name: FoldName, measure: MeasureName, columns: number): Fold {
  if (name === 'screen') return screen(columns);
  if (name === 'memberships' || name === 'plainMemberships') {
    return memberships(name === 'plainMemberships', measure === 'dot');
  }
  return { nearest, secondLook, evidence, logDensity }[name];
}
