import type { Lanes, Thread } from '../../../core/kernel.js';

/** Tokens × 4, in the form of `sumCandidates`: each one's probability after the tokens before it. */
export function tokenLikelihoods(
  this: Thread<'nulls' | 'longest'>,
  lattice: number[][],
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  nullProbability: number,
): Lanes {
  const pair = pairOf[this.thread.y];
  const rows = pairs[pair][2] + this.constants.nulls;
  const j = Math.min(this.thread.y - pairs[pair][1], pairs[pair][3] - 1);
  let cell = pairs[pair][0] + j * pairs[pair][6];
  let mass = 0;
  let emitted = 0;
  for (let row = 0; row <= this.constants.longest; row++) {
    if (row >= rows) break;
    mass += lattice[cell][0];
    emitted += (row < this.constants.nulls ? nullProbability : 1) * scores[cell];
    cell += pairs[pair][5];
  }
  return [mass * emitted, 1, 0, 0];
}
