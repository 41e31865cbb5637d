import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * Joins the forward and backward halves of `stepChains`, whose steps lie in `even` and `odd` at
 * `starts`. It writes four lanes for each cell: the forward weight, the weight of all paths that
 * link here, that of all paths that stay unlinked after here, and that of going onward from here.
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
  const LINKED = 0;
  const STAYED = 1;
  const BACKWARD = 2;
  const DIVISOR = 3;
  const pair = pairOf[this.thread.y];
  const firstCell = pairs[pair][0];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const down = pairs[pair][5];
  const across = pairs[pair][6];
  const firstState = pairs[pair][7];
  const rows = n + this.constants.nulls;
  const within = Math.max(this.thread.y - firstCell, 0);
  const line = Math.floor((within + 0.5) / down);
  const row = line - rows * Math.floor((line + 0.5) / rows);
  const j = Math.min(Math.floor((within - row * down + 0.5) / across), m - 1);
  const left = m - 1 - j;
  const forward = starts[j] + firstState + row;
  const backward = starts[left] + firstState + row;
  const isOdd = j - 2 * Math.floor(j / 2);
  const linked = isOdd > 0 ? odd[forward][LINKED] : even[forward][LINKED];
  const stayed = isOdd > 0 ? odd[forward][STAYED] : even[forward][STAYED];
  const divisor = isOdd > 0 ? odd[forward][DIVISOR] : even[forward][DIVISOR];
  const after =
    left > 2 * Math.floor(left / 2) ? odd[backward][BACKWARD] : even[backward][BACKWARD];
  return [
    linked + stayed,
    linked * after,
    stayed * after,
    (scores[this.thread.y] / divisor) * after,
  ];
}
