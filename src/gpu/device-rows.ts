import { clamp, roundUp } from '../core/arrays.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import { type Grid, inCachedBlocks } from '../data/grid.js';
import type { Device } from './device.js';
import type { Tensor } from './driver.js';
import { Store } from './store.js';

/** Kernels sum this many rows in a thread. Tiles are padded to whole runs, with rows of weight 0. */
export const RUN = 256;

/** A dispatch of more rows would pass WebGPU's 65,535 workgroups. */
const MOST_TILE_ROWS = 2 ** 20;

/** Coordinates are cut off at this many units, where sums of their squares are still finite. */
export const FARTHEST = 2 ** 40;

/** The most rows, in whole runs, that stay within `budget` at `perRow` each. */
export function rowsWithin(budget: number, perRow: number): number {
  const runs = Math.floor(Math.min(budget / perRow, MOST_TILE_ROWS) / RUN);
  return Math.max(runs, 1) * RUN;
}

/** Converts a block whose first value lies in column `phase`, a column at a time. */
function convert(target: Float32Array, block: Float64Array, phase: number, frame: Frame): void {
  const columns = frame.origin.length;
  const limit = FARTHEST;
  for (let first = 0; first < columns; first++) {
    const origin = frame.origin[(phase + first) % columns];
    const perUnit = 1 / frame.unit[(phase + first) % columns];
    for (let at = first; at < block.length; at += columns) {
      const value = (block[at] - origin) * perUnit;
      target[at] = Math.abs(value) <= limit ? value : clamp(value, limit);
    }
  }
}

/** Fills `target` with the values from `start` on, in the frame's coordinates. */
function intoFrame(target: Float32Array, grid: Grid, start: number, frame: Frame): void {
  const source = grid.values.subarray(start, start + target.length);
  inCachedBlocks(source, grid.columns, (block, offset) =>
    convert(target.subarray(offset), block, start % grid.columns, frame),
  );
  target.fill(0, source.length);
}

/** Rows that stay on a device, in tiles of `tileRows`. */
export interface DeviceRows {
  readonly tiles: readonly Tensor[];
  readonly frame: Frame;
  readonly tileRows: number;
  dispose(): void;
}

export async function uploadRows(
  device: Device,
  grid: Grid,
  frame: Frame,
  task: Task,
  tileRows: number = rowsWithin(device.tile.floats, grid.columns),
): Promise<DeviceRows> {
  const store = new Store(device, task);
  const tiles: Tensor[] = [];
  try {
    for (let first = 0; first < grid.rows; first += tileRows) {
      const shape = [roundUp(Math.min(tileRows, grid.rows - first), RUN), grid.columns];
      const start = first * grid.columns;
      tiles.push(
        await store.upload(shape, (piece, offset) => intoFrame(piece, grid, start + offset, frame)),
      );
    }
  } catch (error) {
    store.dispose();
    throw error;
  }
  return { tiles, frame, tileRows, dispose: () => store.dispose() };
}
