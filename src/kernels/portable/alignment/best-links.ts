import type { Lanes, Thread } from '../../../core/kernel.js';

/** Tokens × 4: each one's first best given position, or −1 if none beats the empty word and `threshold`, and its sum. */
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
  const token = this.thread.y;
  const pair = pairOf[token];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const j = Math.min(token - pairs[pair][1], m - 1);
  const first = pairs[pair][0] + j * pairs[pair][6];
  const down = pairs[pair][5];
  let link = -1;
  let best = Math.max((nullPrior * scores[first]) / sums[token][1], threshold);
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
  return [link, sums[token][0], 0, 0];
}
