import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * N×4, what a row's memberships u = (least / d)^exponent / total have in common: its least distance
 * and the logarithm of that total. Then, times its weight, Σu^m·d (times e^lift) and Σu².
 */
export function membershipTotals(
  this: Thread<'count'>,
  distances: number[][][],
  weights: number[],
  exponent: number,
  lift: number,
): Lanes {
  const { x: place, y: four } = this.thread;
  let least = distances[four][0][place];
  for (let k = 1; k < this.constants.count; k++) least = Math.min(least, distances[four][k][place]);
  let total = 0;
  let squares = 0;
  for (let j = 0; j < this.constants.count; j++) {
    const distance = distances[four][j][place];
    const share = distance > least ? Math.pow(least / distance, exponent) : 1;
    total += share;
    squares += share * share;
  }
  const weight = weights[4 * four + place];
  const logTotal = Math.log(total);
  const objective = least * Math.exp(lift - logTotal / exponent);
  return [least, logTotal, weight * objective, (weight * squares) / (total * total)];
}
