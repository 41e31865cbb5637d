import { clamp, roundUp } from '../core/arrays.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Device } from './device.js';
import { type Tensor, WRITE_STEP } from './driver.js';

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

/** Fills `target` with the values from `start` on, in the frame's coordinates. */
function intoFrame(target: Float32Array, grid: Grid, start: number, frame: Frame): void {
  const { values, columns } = grid;
  const { origin } = frame;
  const perUnit = frame.unit.map((unit) => 1 / unit);
  const length = Math.max(Math.min(target.length, values.length - start), 0);
  for (let i = 0, d = start % columns; i < length; i++) {
    target[i] = clamp((values[start + i] - origin[d]) * perUnit[d], FARTHEST);
    if (++d === columns) d = 0;
  }
  target.fill(0, length);
}

/** Rows that stay on a device, in tiles of `tileRows`. */
export class DeviceRows {
  readonly tiles: Tensor[] = [];

  private constructor(
    private readonly device: Device,
    readonly frame: Frame,
    readonly tileRows: number,
  ) {}

  static async upload(
    device: Device,
    grid: Grid,
    frame: Frame,
    task: Task,
    tileRows: number = rowsWithin(device.tile.floats, grid.columns),
  ): Promise<DeviceRows> {
    const uploaded = new DeviceRows(device, frame, tileRows);
    try {
      for (let first = 0; first < grid.rows; first += tileRows) {
        await uploaded.addTile(grid, first, task);
      }
      return uploaded;
    } catch (error) {
      uploaded.dispose();
      throw error;
    }
  }

  dispose(): void {
    for (const { memory } of this.tiles.splice(0)) this.device.pool.destroy(memory);
  }

  private async addTile(grid: Grid, firstRow: number, task: Task): Promise<void> {
    const { device, tiles } = this;
    const rows = roundUp(Math.min(this.tileRows, grid.rows - firstRow), RUN);
    const floats = rows * grid.columns;
    const buffer = new Float32Array(Math.min(floats, WRITE_STEP));
    for (let offset = 0; offset < floats; offset += WRITE_STEP) {
      await task.checkpoint();
      const piece = buffer.subarray(0, floats - offset);
      intoFrame(piece, grid, firstRow * grid.columns + offset, this.frame);
      await device.turn(async () => {
        if (offset === 0) {
          tiles.push({ memory: device.pool.allocate(floats), shape: [rows, grid.columns] });
        }
        device.driver.write(tiles[tiles.length - 1].memory, piece, offset);
      });
    }
  }
}
