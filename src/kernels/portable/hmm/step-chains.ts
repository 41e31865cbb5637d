import type { Lanes, Thread } from '../../../core/kernel.js';

/**
 * One step of forward-backward for every pair that is long enough, with a thread for each row of its
 * cells. Forward, at token `step`: the weights of linking to this row, and of staying unlinked after
 * it. Backward, `step` tokens from the end: the weight of what follows. Last, the forward divisor.
 * Each step divides by sums of the one before, which begins at `from`, so that nothing underflows.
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
  const { nulls, reach } = this.constants;
  const pair = pairOf[this.thread.y];
  const m = pairs[pair][3];
  const rows = step < m ? pairs[pair][2] + nulls : 0;
  const down = pairs[pair][5];
  const column = pairs[pair][0] + step * pairs[pair][6];
  const following = pairs[pair][0] + Math.min(m - step, m - 1) * pairs[pair][6];
  const last = from + pairs[pair][7];
  const table = pairs[pair][8];
  const own = Math.min(this.thread.y - pairs[pair][7], rows);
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
      const mass = steps[last + row][0] + steps[last + row][1];
      const onward = isWord * scores[following + row * down] * steps[last + row][2];
      const jump = Math.max(Math.min(here - there, reach), 0 - reach);
      before += mass;
      arriving += mass * transitions[table + there][reach + jump];
      after += onward + stayingNext * steps[last + row][2];
      leaving += onward * transitions[table + here][reach - jump];
    }
  }
  let stayed = here > 0 ? 0 : 1;
  let backward = 1;
  if (step > 0) {
    stayed = steps[last + own][0] + steps[last + own][1];
    backward = (leaving + stayingNext * steps[last + own][2]) / after;
  } else {
    before = 1;
    arriving = transitions[table][reach + Math.min(here, reach)];
  }
  const divisor = before * emitted;
  const linked = here > 0 ? (scores[column + own * down] / divisor) * arriving : 0;
  return [linked, (staying / divisor) * stayed, backward, divisor];
}
