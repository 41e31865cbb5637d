import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * Writes four lanes for each token: its best given position, its probability, and two zeros. The
 * position is −1 if none beats both the empty word and `threshold`. The first of a tie wins.
 */
export function bestLinks(
  this: Thread<'nulls' | 'longest'>,
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  sums: number[][],
  tension: number,
  nullPrior: number,
  threshold: number,
): Lanes {
  const SUM = 0;
  const SCALE = 1;
  const token = this.thread.y;
  const pair = pairOf[token];
  const firstCell = pairs[pair][0];
  const firstToken = pairs[pair][1];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const down = pairs[pair][5];
  const across = pairs[pair][6];
  const j = Math.min(token - firstToken, m - 1);
  const first = firstCell + j * across;
  let link = -1;
  let best = Math.max((nullPrior * scores[first]) / sums[token][SCALE], threshold);
  for (let i = 0; i < this.constants.longest; i++) {
    if (i >= n) break;
    const distance = Math.abs((i + 1) / n - (j + 1) / m);
    const score = Math.exp(-tension * distance) * scores[first + (i + this.constants.nulls) * down];
    // Scores that differ by less are tied, whatever rounding has made of them.
    if (score > 1.00002 * best) {
      best = score;
      link = i;
    }
  }
  return [link, sums[token][SUM], 0, 0];
}
