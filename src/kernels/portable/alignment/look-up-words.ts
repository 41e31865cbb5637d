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
  const PAGE = 0;
  const OFFSET = 1;
  const cell = this.thread.y * this.constants.page + this.thread.x;
  const pair = pairOf[cell];
  const firstCell = lines[pair][0];
  const width = lines[pair][1];
  const firstGiven = lines[pair][2];
  const firstGenerated = lines[pair][3];
  const within = cell - firstCell;
  const line = Math.floor((within + 0.5) / width);
  const given = firstGiven + line;
  const generated = firstGenerated + within - line * width;
  const row = words[given];
  const column = words[generated];
  const first = rowStarts[row][PAGE];
  const end = (rowStarts[row + 1][PAGE] - first) * this.constants.page + rowStarts[row + 1][OFFSET];
  let low = rowStarts[row][OFFSET];
  let high = end;
  for (let step = 0; step < 25; step++) {
    if (low >= high) break;
    const middle = low + Math.floor((high - low) / 2);
    if (columnOf[first][middle] < column) low = middle + 1;
    else high = middle;
  }
  return low < end && columnOf[first][low] === column ? values[first][low] : missing;
}
