import { csvOf } from './command.js';
import { blobs } from './data.js';

export const COLUMNS = ['length', 'width', 'mass'];

/** Three groups, far apart. Row i is in group i mod 3. */
export const ROWS = blobs({ rows: 300, columns: 3, groups: 3, gap: 12 }).data.map((row) =>
  row.map((value) => Number(value.toFixed(3))),
);

export const flowersOf = (rows) =>
  csvOf([['name', ...COLUMNS], ...rows.map((row, i) => [`flower ${i}`, ...row])]);

export const FLOWERS = flowersOf(ROWS);
