import type { Thread } from '../../../core/kernel.js';

/** For each `group` tokens, the expected number of each jump to them. `sums` are those of `pathScores`. */
export function countJumps(
  this: Thread<'nulls' | 'longest' | 'reach' | 'group'>,
  lattice: number[][],
  transitions: number[][],
  pairOf: number[],
  pairs: number[][],
  sums: number[][],
): number {
  const FORWARD = 0;
  const SUM = 0;
  const ONWARD = 3;
  const { nulls, reach, group } = this.constants;
  const kind = Math.min(this.thread.x, 2 * reach);
  const jump = kind - reach;
  // A far jump to i may come from any position that is far enough, so those add up on the way.
  const kept = Math.abs(jump) < reach ? 0 : 1;
  let count = 0;
  for (let member = 0; member < this.constants.group; member++) {
    const token = this.thread.y * group + member;
    const pair = pairOf[token];
    const firstCell = pairs[pair][0];
    const firstToken = pairs[pair][1];
    const n = pairs[pair][2];
    const m = pairs[pair][3];
    const weight = pairs[pair][4];
    const down = pairs[pair][5];
    const across = pairs[pair][6];
    const firstTransition = pairs[pair][8];
    const j = token - firstToken;
    if (j >= m) break;
    const origin = firstCell + j * across + down * (nulls - 1);
    let leaving = 0;
    let sum = 0;
    for (let k = 0; k <= this.constants.longest; k++) {
      if (k > n - Math.abs(jump)) break;
      let r = n - k;
      if (jump >= 0) r = n - r;
      let mass = r > 0 ? 0 : 1;
      if (j > 0) mass = r + nulls > 0 ? lattice[origin + r * down - across][FORWARD] : 0;
      leaving = kept * leaving + mass * transitions[firstTransition + r][kind];
      if (r + jump > 0) sum += leaving * lattice[origin + (r + jump) * down][ONWARD];
    }
    count += weight * (sum / sums[token][SUM]);
  }
  return count;
}
