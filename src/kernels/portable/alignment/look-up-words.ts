import type { Thread } from '../../../core/kernel.js';

/** Each cell's value, found by halving its given word's row of the table. `missing` if it has none. */
export function lookUpWords(
  this: Thread<'page'>,
  values: number[][],
  columnOf: number[][],
  rowStarts: number[][],
  words: number[],
  pairOf: number[],
  lines: number[][],
  missing: number,
): number {
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const within = cell - lines[pair][0];
  const width = lines[pair][1];
  const line = Math.floor((within + 0.5) / width);
  const given = lines[pair][2] + line;
  const generated = lines[pair][3] + within - line * width;
  const row = words[given];
  const column = words[generated];
  const first = rowStarts[row][0];
  const end = (rowStarts[row + 1][0] - first) * this.constants.page + rowStarts[row + 1][1];
  let low = rowStarts[row][1];
  let high = end;
  for (let step = 0; step < 25; step++) {
    if (low >= high) break;
    const middle = low + Math.floor((high - low) / 2);
    if (columnOf[first][middle] < column) low = middle + 1;
    else high = middle;
  }
  return low < end && columnOf[first][low] === column ? values[first][low] : missing;
}
