import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * N×4: the column of each row's largest entry (smallest, with `sign` −1; the first of equals),
 * that entry, the row's weight, and their product.
 */
export function bestColumn(
  this: Thread<'count' | 'sign'>,
  matrix: number[][][],
  weights: number[],
): Lanes {
  const { count, sign } = this.constants;
  const { x: place, y: four } = this.thread;
  let best = matrix[four][0][place];
  let column = 0;
  for (let k = 1; k < count; k++) {
    const entry = matrix[four][k][place];
    if (entry * sign > best * sign) {
      best = entry;
      column = k;
    }
  }
  const weight = weights[4 * four + place];
  return [column, best, weight, weight * best];
}
