import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * One step of forward-backward, with a thread for each state of each pair that is long enough. The
 * first two lanes are the forward weights, at token `step`, of linking to this state and of staying
 * unlinked after it. The third is the backward weight, `step` tokens from the end. The fourth is
 * the forward divisor: each step divides by sums of the one before, which begins at `from`, so that
 * nothing underflows.
 */
export function stepChains(
  this: Thread<'nulls' | 'longest' | 'reach'>,
  steps: number[][],
  scores: number[],
  pairOf: number[],
  pairs: number[][],
  transitions: number[][],
  step: number,
  from: number,
  nullProbability: number,
): Lanes {
  const LINKED = 0;
  const STAYED = 1;
  const BACKWARD = 2;
  const { nulls, reach } = this.constants;
  const pair = pairOf[this.thread.y];
  const firstCell = pairs[pair][0];
  const n = pairs[pair][2];
  const m = pairs[pair][3];
  const down = pairs[pair][5];
  const across = pairs[pair][6];
  const firstState = pairs[pair][7];
  const firstTransition = pairs[pair][8];
  const rows = step < m ? n + nulls : 0;
  const column = firstCell + step * across;
  const following = firstCell + Math.min(m - step, m - 1) * across;
  const last = from + firstState;
  const own = Math.min(this.thread.y - firstState, rows);
  const here = own + 1 - nulls;
  const staying = nullProbability * scores[column];
  const stayingNext = nullProbability * scores[following];
  let before = 0;
  let emitted = staying;
  let arriving = 0;
  let after = 0;
  let leaving = 0;
  for (let row = 0; row <= this.constants.longest; row++) {
    if (row >= rows) break;
    const there = row + 1 - nulls;
    const isWord = there > 0 ? 1 : 0;
    emitted += isWord * scores[column + row * down];
    if (step > 0) {
      const mass = steps[last + row][LINKED] + steps[last + row][STAYED];
      const onward = isWord * scores[following + row * down] * steps[last + row][BACKWARD];
      const jump = Math.max(Math.min(here - there, reach), 0 - reach);
      before += mass;
      arriving += mass * transitions[firstTransition + there][reach + jump];
      after += onward + stayingNext * steps[last + row][BACKWARD];
      leaving += onward * transitions[firstTransition + here][reach - jump];
    }
  }
  let stayed = here > 0 ? 0 : 1;
  let backward = 1;
  if (step > 0) {
    stayed = steps[last + own][LINKED] + steps[last + own][STAYED];
    backward = (leaving + stayingNext * steps[last + own][BACKWARD]) / after;
  } else {
    before = 1;
    arriving = transitions[firstTransition][reach + Math.min(here, reach)];
  }
  const divisor = before * emitted;
  const linked = here > 0 ? (scores[column + own * down] / divisor) * arriving : 0;
  return [linked, (staying / divisor) * stayed, backward, divisor];
}
