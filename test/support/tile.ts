import { Task } from '../../src/core/task.js';
import { readGrid } from '../../src/data/grid.js';
import { summarize } from '../../src/data/table.js';
import { MemoryRows } from '../../src/sources/memory-rows.js';
import { using } from '../../src/sources/rows.js';
import { blobs } from './data.js';

/** [N, D, M]: none a multiple of a run or of four lanes, and each of them 1 somewhere. */
export const SHAPES = [
  [1, 1, 1],
  [301, 1, 5],
  [517, 7, 1],
  [259, 3, 6],
  [260, 18, 9],
];

/** Weighted rows as a table and as a block, with some points among them. */
export async function problem([rows, columns, count]) {
  const { data, centers } = blobs({ rows, columns, groups: count, gap: 1.5 });
  const weights = data.map((_, i) => 1 - (i % 4) / 4);
  const table = await summarize(await readGrid(data, new Task()), weights, new Task());
  return { table, data, weights, rows, columns, count, centers: Float64Array.from(centers.flat()) };
}

/** The tile, but with readouts that are read at once. */
function reading(tile) {
  const eager = Object.create(tile);
  for (const name of ['readSums', 'readFours', 'readColumns']) {
    eager[name] = (...args) => tile.gpu.readOut(tile[name](...args));
  }
  return eager;
}

/** Runs `work(tile)` on the table as one tile, in the data's own coordinates. */
export function onTile(backend, table, work) {
  const frame = { origin: table.mean.map(() => 0), unit: table.mean.map(() => 1) };
  return using(MemoryRows.load(table, frame, [backend], new Task()), ({ shares }) =>
    shares[0].resident.whole.run((tile) => work(reading(tile))),
  );
}

/** Entry (i, j) of a matrix for every i and j, flat. */
export const grid = (height, width, entry) =>
  Array.from({ length: height * width }, (_, at) => entry(Math.floor(at / width), at % width));
