/**
 * The HMM's transitions. From position r, counted from 1, or 0 before the first link, the next link
 * goes to i with a weight that depends on i − r. Jumps of `REACH` or more have one weight on each
 * side, which they share equally. The empty word leaves r as it is.
 */

import { total } from '../../../core/arrays.js';
import type { Evidence, Markov } from './types.js';

export const REACH = 7;

/** A jump by d has its weight at `REACH` + d. */
export const JUMPS = 2 * REACH + 1;

/** No weight is lower, so that any order of words stays possible, in float32 too. */
export const LEAST_JUMP = 1e-4;

export function noEvidence(): Evidence {
  return { logLikelihood: 0, slope: 0, curvature: 0, jumps: new Float64Array(JUMPS) };
}

/** A mild liking for the next word, and for its neighbours. It matters only on small corpora. */
export function firstJumps(): Float64Array {
  return jumpsFrom(
    new Float64Array(JUMPS).map((_, kind) => Math.exp(-0.3 * Math.abs(kind - REACH - 1))),
  );
}

/** The weights that these expected counts give. */
export function jumpsFrom(counts: Float64Array): Float64Array {
  const sum = total(counts);
  return counts.map((count) => (sum > 0 ? Math.max(count / sum, LEAST_JUMP) : 1 / JUMPS));
}

/**
 * Writes three factors for each r from 0 to n, which turn weights into probabilities: that of the far
 * jumps back, of the near jumps, and of the far jumps ahead.
 */
export function writeDepartures(
  { jumps, nullProbability }: Markov,
  n: number,
  factors: Float32Array | Float64Array,
): void {
  for (let r = 0; r <= n; r++) {
    let sum = 0;
    for (let d = Math.max(1 - r, -REACH); d <= Math.min(n - r, REACH); d++) sum += jumps[REACH + d];
    const near = (1 - nullProbability) / sum;
    factors[3 * r] = near / Math.max(r - REACH, 1);
    factors[3 * r + 1] = near;
    factors[3 * r + 2] = near / Math.max(n - r - REACH + 1, 1);
  }
}

/** Writes a row for each r from 0 to n: for each jump, the probability of one position that it reaches. */
export function writeTransitions(markov: Markov, n: number, table: Float32Array): void {
  const factors = new Float64Array(3 * (n + 1));
  writeDepartures(markov, n, factors);
  for (let r = 0; r <= n; r++) {
    for (let d = -REACH; d <= REACH; d++)
      table[r * JUMPS + REACH + d] =
        markov.jumps[REACH + d] * factors[3 * r + 1 + Math.trunc(d / REACH)];
  }
}
