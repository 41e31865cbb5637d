import { total } from '../../../core/arrays.js';
import type { AlignmentStatistics, MarkovPrior } from './types.js';

/**
 * In the HMM (Vogel, Ney and Tillmann, 1996), a link jumps from the last linked position r to a
 * position i, with a weight that depends only on i − r. Positions count from 1, and r is 0 before
 * the first link. A link to the empty word leaves r as it is. All jumps of `REACH` or more in one
 * direction are far jumps, which share one weight equally.
 */
export const REACH = 7;

/** A jump by d has its weight at `REACH` + d. */
export const JUMPS = 2 * REACH + 1;

/** No weight falls below this, so that every word order stays possible, even in float32. */
export const LEAST_JUMP = 1e-4;

export function zeroStatistics(): AlignmentStatistics {
  return { logLikelihood: 0, slope: 0, curvature: 0, jumps: new Float64Array(JUMPS) };
}

/** Adds a batch's log-likelihood, slope and curvature, and its jumps. */
export function addStatistics(
  sums: AlignmentStatistics,
  part: ArrayLike<number>,
  jumps?: ArrayLike<number>,
): void {
  sums.logLikelihood += part[0];
  sums.slope += part[1];
  sums.curvature += part[2];
  for (let kind = 0; jumps && kind < JUMPS; kind++) sums.jumps[kind] += jumps[kind];
}

/** The starting weights mildly favour the next word. They matter only on small corpora. */
export function initialJumps(): Float64Array {
  return jumpsFrom(
    new Float64Array(JUMPS).map((_, kind) => Math.exp(-0.3 * Math.abs(kind - REACH - 1))),
  );
}

/** The M-step of the jumps turns their expected counts into weights. */
export function jumpsFrom(counts: Float64Array): Float64Array {
  const sum = total(counts);
  return counts.map((count) => (sum > 0 ? Math.max(count / sum, LEAST_JUMP) : 1 / JUMPS));
}

/** For each position r, the factors that turn the weights of the jumps from r into probabilities. */
export interface JumpScales {
  readonly farBack: Float64Array;
  readonly near: Float64Array;
  readonly farAhead: Float64Array;
}

export function jumpScalesFor(longest: number): JumpScales {
  const line = (): Float64Array => new Float64Array(longest + 1);
  return { farBack: line(), near: line(), farAhead: line() };
}

export function writeJumpScales(
  { jumps, nullProbability }: MarkovPrior,
  n: number,
  { farBack, near, farAhead }: JumpScales,
): void {
  for (let r = 0; r <= n; r++) {
    let sum = 0;
    for (let d = Math.max(1 - r, -REACH); d <= Math.min(n - r, REACH); d++) sum += jumps[REACH + d];
    near[r] = (1 - nullProbability) / sum;
    farBack[r] = near[r] / Math.max(r - REACH, 1);
    farAhead[r] = near[r] / Math.max(n - r - REACH + 1, 1);
  }
}

/**
 * Writes a row for each position r from 0 to n, with the probability of each jump from there. A far
 * jump's is that of reaching one particular position.
 */
export function writeTransitions(markov: MarkovPrior, n: number, table: Float32Array): void {
  const scales = jumpScalesFor(n);
  writeJumpScales(markov, n, scales);
  for (let d = -REACH; d <= REACH; d++) {
    const far = d < 0 ? scales.farBack : scales.farAhead;
    const scale = Math.abs(d) < REACH ? scales.near : far;
    for (let r = 0; r <= n; r++) table[r * JUMPS + REACH + d] = markov.jumps[REACH + d] * scale[r];
  }
}
