import type { Lanes, Thread } from '../../../core/kernel.js';

/** Each token's probability given the tokens before it, in the four lanes of `sumCandidates`. */
export function tokenLikelihoods(
  this: Thread<'nulls' | 'longest'>,
  lattice: number[][],
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  nullProbability: number,
): Lanes {
  const FORWARD = 0;
  const pair = pairOf[this.thread.y];
  const firstCell = pairs[pair][0];
  const firstToken = pairs[pair][1];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const down = pairs[pair][5];
  const across = pairs[pair][6];
  const rows = n + this.constants.nulls;
  const j = Math.min(this.thread.y - firstToken, m - 1);
  let cell = firstCell + j * across;
  let mass = 0;
  let emitted = 0;
  for (let row = 0; row <= this.constants.longest; row++) {
    if (row >= rows) break;
    mass += lattice[cell][FORWARD];
    emitted += (row < this.constants.nulls ? nullProbability : 1) * scores[cell];
    cell += down;
  }
  return [mass * emitted, 1, 0, 0];
}
