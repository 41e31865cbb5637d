import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * Cells × 4, from the steps of `stepChains`, which begin at `starts` in `even` and `odd` by turns: the
 * forward weight, those of all paths that link here and that stay unlinked after here, and that of
 * going on from an arrival here.
 */
export function joinChains(
  this: Thread<'nulls'>,
  even: number[][],
  odd: number[][],
  starts: number[],
  scores: number[],
  pairOf: number[],
  pairs: number[][],
): Lanes {
  const pair = pairOf[this.thread.y];
  const rows = pairs[pair][2] + this.constants.nulls;
  const m = pairs[pair][3];
  const within = Math.max(this.thread.y - pairs[pair][0], 0);
  const line = Math.floor((within + 0.5) / pairs[pair][5]);
  const row = line - rows * Math.floor((line + 0.5) / rows);
  const j = Math.min(Math.floor((within - row * pairs[pair][5] + 0.5) / pairs[pair][6]), m - 1);
  const left = m - 1 - j;
  const forward = starts[j] + pairs[pair][7] + row;
  const backward = starts[left] + pairs[pair][7] + row;
  const isOdd = j - 2 * Math.floor(j / 2);
  const linked = isOdd > 0 ? odd[forward][0] : even[forward][0];
  const stayed = isOdd > 0 ? odd[forward][1] : even[forward][1];
  const divisor = isOdd > 0 ? odd[forward][3] : even[forward][3];
  const after = left > 2 * Math.floor(left / 2) ? odd[backward][2] : even[backward][2];
  return [
    linked + stayed,
    linked * after,
    stayed * after,
    (scores[this.thread.y] / divisor) * after,
  ];
}
