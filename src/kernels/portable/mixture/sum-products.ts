import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * runs × squares × 4M: Σp·δ_a·δ_b, δ being measured from the anchors. A square names two columns a
 * and two columns b, and its lanes are their four pairs.
 */
export function sumProducts(
  this: Thread<'run'>,
  data: number[][],
  apriori: number[][],
  anchors: number[][],
  squares: number[][],
): Lanes {
  const { run } = this.constants;
  const { x: m, y: square } = this.thread;
  const a0 = squares[square][0];
  const a1 = squares[square][1];
  const b0 = squares[square][2];
  const b1 = squares[square][3];
  const anchor = [anchors[a0][m], anchors[a1][m], anchors[b0][m], anchors[b1][m]];
  let sum00 = 0;
  let sum01 = 0;
  let sum10 = 0;
  let sum11 = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const p = apriori[row][m];
    const weightedA0 = p * (data[row][a0] - anchor[0]);
    const weightedA1 = p * (data[row][a1] - anchor[1]);
    const gapB0 = data[row][b0] - anchor[2];
    const gapB1 = data[row][b1] - anchor[3];
    sum00 += weightedA0 * gapB0;
    sum01 += weightedA0 * gapB1;
    sum10 += weightedA1 * gapB0;
    sum11 += weightedA1 * gapB1;
  }
  return [sum00, sum01, sum10, sum11];
}
