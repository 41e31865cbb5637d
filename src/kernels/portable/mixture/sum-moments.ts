import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * The last three published kernels in one, with no V: runs × D × 2M, holding Σpδ and Σpδ² side by
 * side, where δ is measured from each component's anchor.
 */
export function sumMoments(
  this: Thread<'run'>,
  data: number[][],
  apriori: number[][],
  anchors: number[][],
): Lanes {
  const { run } = this.constants;
  const d = this.thread.y;
  const m = 2 * this.thread.x;
  const anchor0 = anchors[d][m];
  const anchor1 = anchors[d][m + 1];
  let deviation0 = 0;
  let deviation1 = 0;
  let scatter0 = 0;
  let scatter1 = 0;
  for (let i = 0; i < run; i++) {
    const row = this.thread.z * run + i;
    const x = data[row][d];
    const weighted0 = apriori[row][m] * (x - anchor0);
    const weighted1 = apriori[row][m + 1] * (x - anchor1);
    deviation0 += weighted0;
    deviation1 += weighted1;
    scatter0 += weighted0 * (x - anchor0);
    scatter1 += weighted1 * (x - anchor1);
  }
  return [deviation0, scatter0, deviation1, scatter1];
}
