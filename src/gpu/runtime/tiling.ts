import { roundUp } from '../../core/arrays.js';
import type { Cost } from '../../core/passes.js';
import type { Task } from '../../core/task.js';
import { sliceMatrix } from '../../kernels/portable/matrix/compiled.js';
import { type Commands, reshape } from './commands.js';
import type { Device } from './device.js';
import { type DeviceRows, RUN, rowsWithin } from './device-rows.js';
import type { DeviceWeights } from './device-weights.js';
import type { Tensor } from './driver.js';
import { Tile } from './tile.js';

/** `rows` rows of a stored tile. A pass that needs much scratch memory takes less than a whole one. */
function window(gpu: Commands, stored: Tensor, first: number, rows: number): Tensor {
  const shape = [roundUp(rows, RUN), stored.shape[1]];
  if (first === 0) return reshape(stored, shape);
  return gpu.launch(sliceMatrix, shape, {}, stored, first, 0);
}

/** All the rows at once, for work that costs no more than `room` for each of them. */
export interface WholeTile {
  readonly room: Cost;
  run<Result>(pass: (tile: Tile) => Promise<Result>): Promise<Result>;
}

/** Weighted rows on a device, cut for each pass into tiles that fit its memory and its watchdog. */
export class Tiling {
  constructor(
    private readonly device: Device,
    private readonly rows: number,
    private readonly data: DeviceRows,
    private readonly weights: DeviceWeights,
  ) {}

  /** Runs `pass` on each tile in order, each in a turn of its own. */
  async each<Result>(
    cost: Cost,
    task: Task,
    pass: (tile: Tile) => Promise<Result>,
    visit: (result: Result, firstRow: number) => void,
  ): Promise<void> {
    const { tileRows } = this.data;
    const most = this.mostRows(cost);
    for (let first = 0; first < this.rows; ) {
      await task.checkpoint();
      const start = first;
      const rows = Math.min(most, tileRows - (start % tileRows), this.rows - start);
      visit(await this.device.turn((gpu) => pass(this.tile(gpu, start, rows))), start);
      first += rows;
    }
  }

  /** Where the rows are stored as one tile. */
  get whole(): WholeTile | undefined {
    const { device, data, rows } = this;
    if (data.tiles.length > 1) return undefined;
    const [paddedRows] = data.tiles[0].shape;
    return {
      room: { work: device.tile.work / paddedRows, scratch: device.tile.floats / paddedRows },
      run: (pass) => device.turn((gpu) => pass(this.tile(gpu, 0, rows))),
    };
  }

  private mostRows(cost: Cost): number {
    const { floats, work } = this.device.tile;
    return Math.min(rowsWithin(floats, cost.scratch), rowsWithin(work, cost.work));
  }

  private tile(gpu: Commands, firstRow: number, rows: number): Tile {
    const { tileRows, frame } = this.data;
    const stored = Math.floor(firstRow / tileRows);
    const data = window(gpu, this.data.tiles[stored], firstRow % tileRows, rows);
    const column = window(gpu, this.weights.tiles[stored], firstRow % tileRows, rows);
    const weights = reshape(column, [column.shape[0]]);
    return new Tile(gpu, rows, data, frame, weights, this.weights.unit);
  }
}
