import type { Lanes, Thread } from '../../../core/kernel.js';

/** MembershipMatrix, N×K: u^power·e^lift, and if `weighted`, times each row's weight. */
export function membershipMatrix(
  this: Thread<'weighted'>,
  distances: number[][][],
  totals: number[][],
  weights: number[],
  exponent: number,
  power: number,
  lift: number,
): Lanes {
  const row = this.thread.y;
  const four = Math.floor(0.25 * row);
  const place = row - 4 * four;
  const k = 4 * this.thread.x;
  const least = totals[row][0];
  const weight = this.constants.weighted === 1 ? weights[row] : 1;
  const nearest = weight * Math.exp(lift - power * totals[row][1]);
  const d = [
    distances[four][k][place],
    distances[four][k + 1][place],
    distances[four][k + 2][place],
    distances[four][k + 3][place],
  ];
  return [
    d[0] > least ? nearest * Math.pow(least / d[0], exponent * power) : nearest,
    d[1] > least ? nearest * Math.pow(least / d[1], exponent * power) : nearest,
    d[2] > least ? nearest * Math.pow(least / d[2], exponent * power) : nearest,
    d[3] > least ? nearest * Math.pow(least / d[3], exponent * power) : nearest,
  ];
}
